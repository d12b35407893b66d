import gc
import os
import weakref

import pytest

from tryon.caching import DiskCache, LruCache, while_alive


def test_the_value_unused_the_longest_is_released_first():
    released = []
    cache = LruCache(5, weigh=lambda key, value: len(value), release=released.append)
    cache.put("a", "aa")
    assert cache.get_or_make("b", lambda key: key * 2) == "bb"
    assert cache.get_or_make("a", pytest.fail) == "aa"
    cache.put("c", "cc")
    assert (released, cache.get("b"), len(cache)) == (["bb"], None, 2)
    cache.put("c", "too heavy alone")
    assert (released, "c" in cache) == (["bb", "cc", "aa"], True)
    cache.clear()
    assert (released[-1], len(cache)) == ("too heavy alone", 0)


@pytest.mark.parametrize("damage", [b"", bytes(4), bytes(40), b"1234content"])
def test_a_damaged_entry_is_a_miss(damage):
    cache = DiskCache("test", 1 << 20)
    cache.put(b"key", b"content")
    assert (cache.get(b"key"), cache.get(b"other")) == (b"content", None)
    cache.path_for(b"key").write_bytes(damage)
    assert cache.get(b"key") is None


def test_the_disk_keeps_what_was_used_lately():
    cache = DiskCache("test", 25_000)
    for age, key in enumerate([b"old", b"used"]):
        cache.put(key, bytes(10_000))
        os.utime(cache.path_for(key), (100 - age, 100 - age))
    cache.get(b"used")
    cache.put(b"new", bytes(10_000))
    assert [cache.get(key) is not None for key in (b"old", b"used", b"new")] == [False, True, True]


def test_a_cache_that_cannot_be_written_is_no_error(home):
    (home / "cache").write_text("in the way")
    cache = DiskCache("test", 1 << 20)
    cache.put(b"key", b"content")
    assert cache.get(b"key") is None


def test_results_are_kept_for_each_owner_and_go_when_it_does():
    class Thing:
        pass

    made = while_alive(2)(lambda owner, number: Thing())
    one, other = Thing(), Thing()
    first = weakref.ref(made(one, 1))
    assert made(one, 1) is first() and made(other, 1) is not first() and made(one, 2) is not first()
    kept = weakref.ref(made(one, 3))
    assert first() is None and kept() is not None
    del one
    gc.collect()
    assert kept() is None
