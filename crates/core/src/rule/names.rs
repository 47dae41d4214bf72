//! The names that people have given to rules.

/// Common names, as `simplified` leaves them.
pub(super) const NAMES: &[(&str, &str)] = &[
    ("2x2", "b36/s125"),
    ("34life", "b34/s34"),
    ("amoeba", "b357/s1358"),
    ("anneal", "b4678/s35678"),
    ("antilife", "b0123478/s01234678"),
    ("assimilation", "b345/s4567"),
    ("banners", "2367/3457/5"),
    ("bloomerang", "234/34678/24"),
    ("bosco", "r5,c0,m1,s34..58,b34..45,nm"),
    ("boscosrule", "r5,c0,m1,s34..58,b34..45,nm"),
    ("briansbrain", "/2/3"),
    ("bugs", "r5,c0,m1,s34..58,b34..45,nm"),
    ("bugsmovie", "r10,c0,m1,s123..212,b123..170,nm"),
    ("caterpillars", "124567/378/4"),
    ("coagulations", "b378/s235678"),
    ("conway", "b3/s23"),
    ("conwaylife", "b3/s23"),
    ("conwayslife", "b3/s23"),
    ("cooties", "23/2/8"),
    ("coral", "b3/s45678"),
    ("dayandnight", "b3678/s34678"),
    ("daynight", "b3678/s34678"),
    ("diamoeba", "b35678/s5678"),
    ("drylife", "b37/s23"),
    ("eightlife", "b3/s238"),
    ("fireworks", "2/13/21"),
    ("flock", "b3/s12"),
    ("fredkin", "b1357/s02468"),
    ("frogs", "12/34/3"),
    ("globe", "r8,c0,m0,s163..223,b74..252,nm"),
    ("gnarl", "b1/s1"),
    ("highlife", "b36/s23"),
    ("honeylife", "b38/s238"),
    ("justfriends", "b2-a/s12"),
    ("lava", "12345/45678/8"),
    ("leaplife", "b2n3/s23-q"),
    ("life", "b3/s23"),
    ("lifewithoutdeath", "b3/s012345678"),
    ("lines", "012345/458/3"),
    ("livefreeordie", "b2/s0"),
    ("longlife", "b345/s5"),
    ("majority", "r4,c0,m1,s41..81,b41..81,nm"),
    ("majorly", "r7,c0,m1,s113..225,b113..225,nm"),
    ("maze", "b3/s12345"),
    ("mazectric", "b3/s1234"),
    ("modernart", "r10,c255,m1,s2..3,b3..3,nm"),
    ("morley", "b368/s245"),
    ("move", "b368/s245"),
    ("pedestrianlife", "b38/s23"),
    ("pseudolife", "b357/s238"),
    ("replicator", "b1357/s1357"),
    ("seeds", "b2/s"),
    ("serviettes", "b234/s"),
    ("snowflakes", "b2ci3ai4c8/s02ae3eijkq4iz5ar6i7e"),
    ("stains", "b3678/s235678"),
    ("starwars", "345/2/4"),
    ("sticks", "3456/2/6"),
    ("tlife", "b3/s2-i34q"),
    ("transers", "345/26/5"),
    ("waffle", "r7,c0,m1,s100..200,b75..170,nm"),
    ("walledcities", "b45678/s2345"),
    ("xtasy", "1456/2356/16"),
];

/// The rule that has a name, in any case and with any punctuation.
pub(super) fn look_up(name: &str) -> Option<&'static str> {
    let simple = simplified(name);
    NAMES.iter().find(|(known, _)| *known == simple).map(|&(_, rule)| rule)
}

/// The index of a built-in table, in the same manner.
pub(super) fn look_up_table(name: &str) -> Option<usize> {
    super::file::BUILT_IN_TABLES.iter().position(|known| simplified(known) == simplified(name))
}

/// `Conway's Life` as `conwayslife`.
fn simplified(name: &str) -> String {
    let kept = name.chars().filter(|&letter| !letter.is_whitespace() && !"-_'’&".contains(letter));
    kept.collect::<String>().to_ascii_lowercase()
}
