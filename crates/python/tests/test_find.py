import pickle

import pytest

import torus_life as tl


def test_a_pattern_may_be_given_in_any_form():
    found = tl.find_rules("obo!", (5, 3))
    assert len(found) == 16
    assert tl.find_rules([[1, 0, 1]], (5, 3)) == found
    assert tl.find_rules(tl.World.parse("obo!", size=9), (5, 3), threads=1) == found
    assert pickle.loads(pickle.dumps(found)) == found


def test_each_rule_gives_its_period_and_displacement():
    for ship in tl.find_rules("3o$bo!", 3, kind="spaceship", generations=4, limit=5):
        identity = tl.World.parse("3o$bo!", rule=ship.max_rule).identify()
        assert (identity.period, identity.displacement) == (ship.period, (ship.dx, ship.dy))


def test_each_recipe_makes_its_target():
    recipes = tl.find_collisions("block", gliders=2)
    assert len(recipes) == 6
    for recipe in recipes:
        identity = tl.World.parse(recipe.rle).identify()
        assert (identity.gliders, identity.from_infinity, identity.lifespan) == (2, True, recipe.lifespan)
        assert recipe.objects == tuple(row["apgcode"] for row in identity.objects) == ("xs4_33",)
    assert len(tl.find_collisions(gliders=4, limit=3)) == 3
    assert tl.find_collisions(gliders=2, ships=["lwss"]) != tl.find_collisions(gliders=2)


def test_the_same_call_goes_on_from_its_checkpoint(tmp_path):
    path = tmp_path / "ck"
    first = tl.find_rules("glider", 3, limit=40_000, checkpoint=path)
    seen = []
    whole = tl.find_rules("glider", 3, checkpoint=path, progress=lambda *position: seen.append(position))
    assert (len(whole), whole[:40_000]) == (110_291, first)
    assert seen[-1][0] == seen[-1][1]
    assert tl.find_rules("glider", 3, limit=2, checkpoint=path) == first[:2]
    with pytest.raises(ValueError, match="another search"):
        tl.find_rules("obo!", 3, checkpoint=path)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: tl.find_rules("glider", 2), "does not fit"),
        (lambda: tl.find_rules("glider", 3, kind="gun"), "kind is"),
        (lambda: tl.find_collisions("r-pentomino", 2), "not periodic"),
        (lambda: tl.find_collisions(gliders=2, rule="B2/S"), "not a spaceship"),
        (lambda: tl.find_collisions("block", 4), "never return"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
