// The build cache: directories named by a hash of all that went into them.
//
// An entry is built aside and renamed into place, so it is whole or absent whatever kills us, and
// never changes afterwards. Runs that want the same entry at once build it once.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef GChecksum CacheKey;

CacheKey *cache_key_new(void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheKey, g_checksum_free)

void cache_key_add(CacheKey *key, const char *text); // NULL is allowed
void cache_key_add_all(CacheKey *key, const char *const *texts);
// A file's name and contents, or the fact that it cannot be read.
void cache_key_add_file(CacheKey *key, const char *path);
// A program or library, by size and time: hashing a compiler would take longer than running it.
void cache_key_add_stamp(CacheKey *key, const char *path);

// Fills `directory`, whose path must not end up in what is built. Returns false to keep nothing.
typedef bool (*CacheBuildFn)(const char *directory, void *data);

// The path of the entry's file `product`, or NULL if it is not there. The caller frees.
char *cache_find(const CacheKey *key, const char *product);
// The same, building the entry first if need be; NULL if that fails.
char *cache_get(const CacheKey *key, const char *product, CacheBuildFn build, void *data);

// A note is a hint that, unlike an entry, may be replaced. Reading gives NULL if there is none.
char *cache_read_note(const CacheKey *key);
void cache_write_note(const CacheKey *key, const char *text);
