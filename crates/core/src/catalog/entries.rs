//! The built-in patterns: still lifes, oscillators, spaceships, methuselahs, things that grow, and a start for
//! each built-in table.

use super::Entry;

pub const ENTRIES: &[Entry] = &[
    Entry {
        name: "block",
        description: "The commonest still life",
        discoverer: "John Conway, 1969",
        cells: "2o$2o!",
    },
    Entry {
        name: "beehive",
        description: "The second commonest still life",
        discoverer: "John Conway's group, 1970",
        cells: "b2o$o2bo$b2o!",
    },
    Entry {
        name: "loaf",
        description: "A still life of seven cells",
        discoverer: "John Conway's group, 1970",
        cells: "b2o$o2bo$bobo$2bo!",
    },
    Entry {
        name: "eater",
        description: "A still life that swallows gliders",
        discoverer: "Bill Gosper's group, 1971",
        cells: "2o$obo$2bo$2b2o!",
    },
    Entry {
        name: "blinker",
        description: "The smallest oscillator, of period 2",
        discoverer: "John Conway, 1969",
        cells: "3o!",
    },
    Entry {
        name: "toad",
        description: "An oscillator of period 2",
        discoverer: "Simon Norton, 1970",
        cells: "b3o$3o!",
    },
    Entry {
        name: "beacon",
        description: "An oscillator of period 2",
        discoverer: "John Conway, 1970",
        cells: "2o$o$3bo$2b2o!",
    },
    Entry {
        name: "pulsar",
        description: "An oscillator of period 3",
        discoverer: "John Conway, 1970",
        cells: "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$\
                o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!",
    },
    Entry {
        name: "figure-eight",
        description: "An oscillator of period 8",
        discoverer: "Simon Norton, 1970",
        cells: "3o$3o$3o$3b3o$3b3o$3b3o!",
    },
    Entry {
        name: "koks-galaxy",
        description: "An oscillator of period 8",
        discoverer: "Jan Kok, 1971",
        cells: "6ob2o$6ob2o$7b2o$2o5b2o$2o5b2o$2o5b2o$2o$2ob6o$2ob6o!",
    },
    Entry {
        name: "pentadecathlon",
        description: "An oscillator of period 15",
        discoverer: "John Conway, 1970",
        cells: "2bo4bo$2ob4ob2o$2bo4bo!",
    },
    Entry {
        name: "queen-bee-shuttle",
        description: "An oscillator of period 30",
        discoverer: "Bill Gosper, 1970",
        cells: "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!",
    },
    Entry {
        name: "glider",
        description: "The smallest spaceship: one cell diagonally in 4 generations",
        discoverer: "Richard K. Guy, 1969",
        cells: "bo$2bo$3o!",
    },
    Entry {
        name: "lwss",
        description: "The lightweight spaceship: two cells in 4 generations",
        discoverer: "John Conway, 1970",
        cells: "bo2bo$o$o3bo$4o!",
    },
    Entry {
        name: "mwss",
        description: "The middleweight spaceship: two cells in 4 generations",
        discoverer: "John Conway, 1970",
        cells: "3bo$bo3bo$o$o4bo$5o!",
    },
    Entry {
        name: "hwss",
        description: "The heavyweight spaceship: two cells in 4 generations",
        discoverer: "John Conway, 1970",
        cells: "3b2o$bo4bo$o$o5bo$6o!",
    },
    Entry {
        name: "weekender",
        description: "A spaceship: two cells in 7 generations",
        discoverer: "David Eppstein, 2000",
        cells: "bo12bo$bo12bo$obo10bobo$bo12bo$bo12bo$2bo3b4o3bo$6b4o$2b4o4b4o2$4bo6bo$5b2o2b2o!",
    },
    Entry {
        name: "loafer",
        description: "A spaceship: one cell in 7 generations",
        discoverer: "Josh Ball, 2013",
        cells: "b2o2bob2o$o2bo2b2o$bobo$2bo$8bo$6b3o$5bo$6bo$7b2o!",
    },
    Entry {
        name: "copperhead",
        description: "A spaceship: one cell in 10 generations",
        discoverer: "zdr, 2016",
        cells: "b2o2b2o$3b2o$3b2o$obo2bobo$o6bo2$o6bo$b2o2b2o$2b4o2$3b2o$3b2o!",
    },
    Entry {
        name: "diehard",
        description: "Seven cells that vanish at generation 130",
        discoverer: "Unknown",
        cells: "6bo$2o$bo3b3o!",
    },
    Entry {
        name: "b-heptomino",
        description: "Seven cells that settle at generation 148",
        discoverer: "John Conway, 1970",
        cells: "ob2o$3o$bo!",
    },
    Entry {
        name: "pi-heptomino",
        description: "Seven cells that settle at generation 173",
        discoverer: "John Conway, 1970",
        cells: "3o$obo$obo!",
    },
    Entry {
        name: "r-pentomino",
        description: "Five cells that settle at generation 1103",
        discoverer: "John Conway, 1969",
        cells: "b2o$2o$bo!",
    },
    Entry {
        name: "acorn",
        description: "Seven cells that settle at generation 5206",
        discoverer: "Charles Corderman, 1971",
        cells: "bo$3bo$2o2b3o!",
    },
    Entry {
        name: "rabbits",
        description: "Nine cells that settle at generation 17331",
        discoverer: "Andrew Trevorrow, 1986",
        cells: "o3b3o$3o2bo$bo!",
    },
    Entry {
        name: "gosper-glider-gun",
        description: "The first gun: a glider every 30 generations",
        discoverer: "Bill Gosper, 1970",
        cells: "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$\
                2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!",
    },
    Entry {
        name: "simkin-glider-gun",
        description: "A gun: a glider every 120 generations",
        discoverer: "Michael Simkin, 2015",
        cells: "2o5b2o$2o5b2o2$4b2o$4b2o5$22b2ob2o$21bo5bo$21bo6bo2b2o$\
                21b3o3bo3b2o$26bo4$20b2o$20bo$21b3o$23bo!",
    },
    Entry {
        name: "infinite-growth",
        description: "Ten cells that become a switch engine and lay blocks for ever",
        discoverer: "Paul Callahan, 1997",
        cells: "6bo$4bob2o$4bobo$4bo$2bo$obo!",
    },
    Entry {
        name: "replicator",
        description: "Copies itself every 12 generations, under HighLife (B36/S23)",
        discoverer: "Nathan Thompson, 1994",
        cells: "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!",
    },
    Entry {
        name: "wireworld-diodes",
        description: "A clock of period 10 in WireWorld, and two diodes of which one lets it through",
        discoverer: "The torus-life authors",
        cells: "x = 19, y = 7, rule = WireWorld\n\
                .BA2C6.BA$C4.6CB.5C$.4C3.C2.BA$8.C$8.C3.2C$9.BAC.6C$12.2C!",
    },
    Entry {
        name: "langtons-ant",
        description: "Wanders for 10,000 generations, and then builds a highway",
        discoverer: "Christopher Langton, 1986",
        cells: "x = 1, y = 1, rule = Langtons-Ant\nB!",
    },
    Entry {
        name: "large-loop",
        description: "Builds a colony of copies of itself, under Langton's rule for loops",
        discoverer: "The torus-life authors, after Christopher Langton",
        cells: "x = 18, y = 13, rule = Langtons-Loops\n\
                .11B$BAG.AG.AD.ADB$B.9B.B$BGB7.BAB$BAB7.BAB$B.B7.BAB$BGB7.BAB$BAB7.BAB$B.B7.BAB$\
                BGB7.BAB$BA9BA5B$B.GA.GA.GA.G5AB$.16B!",
    },
    Entry {
        name: "wire-builder",
        description: "A pulse in a ring lengthens its own wire, under von Neumann's rule",
        discoverer: "The torus-life authors",
        cells: "x = 4, y = 3, rule = JvN29\nMpA2I$JL$JK!",
    },
];
