#include "regress/journal.h"

#include "base/tool.h"

#include <errno.h>
#include <stdlib.h>

enum { JOURNAL_VERSION = 1 };

FILE *journal_open(const char *path)
{
    FILE *journal = fopen(path, "ae");
    if (!journal)
        fatal("cannot write '%s': %s", path, g_strerror(errno));
    fputc('\n', journal); // ends a line that a kill cut short
    return journal;
}

void journal_add(FILE *journal, const char *key, json_t *record)
{
    json_auto_t *line = json_pack("[i s O]", JOURNAL_VERSION, key, record);
    g_autofree char *text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(6));
    if (fprintf(journal, "%s\n", text) < 0 || fflush(journal) != 0)
        fatal("cannot write the journal: %s", g_strerror(errno));
}

void journal_add_all(FILE *journal, json_t *records)
{
    for (void *at = json_object_iter(records); at; at = json_object_iter_next(records, at))
        journal_add(journal, json_object_iter_key(at), json_object_iter_value(at));
}

void journal_read(const char *path, long *offset, json_t *records)
{
    FILE *journal = fopen(path, "re");
    if (!journal)
        return;
    fseek(journal, *offset, SEEK_SET);
    g_autofree char *text = NULL;
    size_t room = 0;
    for (ssize_t length;
         (length = getline(&text, &room, journal)) > 0 && text[length - 1] == '\n';) {
        *offset += length;
        json_auto_t *line = json_loads(text, 0, NULL);
        int version = 0;
        const char *key = NULL;
        json_t *record = NULL;
        if (json_unpack(line, "[i s o]", &version, &key, &record) == 0 &&
            version == JOURNAL_VERSION)
            json_object_set(records, key, record);
    }
    fclose(journal);
}
