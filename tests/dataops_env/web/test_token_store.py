from types import SimpleNamespace

import pytest

from dataops_env.server.errors import Refusal
from dataops_env.web import token_store

GONE = Refusal(410, "GONE", "It is gone.")


def item(size):
    return SimpleNamespace(size=size)


def test_the_least_recently_used_item_makes_room():
    items = token_store.TokenStore(100, 60, GONE)
    first, second = items.add(item(40)), items.add(item(40))
    items.get(first)
    third = items.add(item(40))
    assert items.get(first) and items.get(third)
    with pytest.raises(Refusal, match="gone"):
        items.get(second)


def test_an_item_that_grows_is_counted_again_and_kept_even_alone():
    items, growing = token_store.TokenStore(100, 60, GONE), item(10)
    other, token = items.add(item(10)), items.add(growing)
    growing.size = 500
    assert items.get(token) is growing
    with pytest.raises(Refusal):
        items.get(other)


def test_only_idle_items_expire(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(token_store, "time", clock)
    items = token_store.TokenStore(100, 60, GONE)
    used, idle = items.add(item(1)), items.add(item(1))
    for now in (50, 100):
        clock.now = now
        assert items.get(used)
    with pytest.raises(Refusal):
        items.get(idle)
