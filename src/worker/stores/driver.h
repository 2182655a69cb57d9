/* What each type of store provides. It is a file here and a line in store.c. */
#pragma once

#include "common/files.h"
#include "worker/stores/store.h"

typedef struct StoreDriver StoreDriver;

struct Store {
    const StoreDriver *driver;
    Job *job;
    const json_t *connection;
    const char *bucket; /* or NULL */
    char *address;      /* of the root, which `open` sets */
    void *state;        /* the driver's own */
    bool lists_folders; /* a bucket's listing also has the keys that end in a slash */
};

/* A listing under way. */
typedef struct {
    const char *folder;
    int depth;
    StoreVisitor visit;
    void *state;
} Listing;

/* The contracts are those of store.h. Paths have no empty or "." parts. */
struct StoreDriver {
    const char *type;
    bool takes_any_path; /* absolute ones, and ".." */
    bool has_keys;       /* names that are not paths: a listed one is got as it is */

    bool (*open)(Store *store, GError **error);
    void (*close)(Store *store); /* also after `open` failed */
    char *(*test)(Store *store, GError **error);
    bool (*list)(Store *store, const Listing *listing, GError **error);
    bool (*get)(Store *store, const char *path, Descriptor to, GError **error);

    /* Each is NULL where the store cannot do it. */
    bool (*put)(Store *store, const char *path, Descriptor from, StoreMode mode, GError **error);
    bool (*put_folder)(Store *store, const char *path, const json_t *files, GError **error);
    bool (*remove)(Store *store, const char *const *keys, GError **error);
    bool (*lock)(Store *store, const char *path, GError **error);
};

/* "folder/name", where either may be empty. */
char *store_join(const char *folder, const char *name);

/* A name to write under until the file is whole: hidden, and no other writer's. */
char *store_hidden_name(void);

/* Each sets the error that store.h promises, and returns false. */
bool store_fail_missing(const Store *store, const char *path, GError **error);
bool store_fail_taken(const Store *store, const char *path, GError **error);
