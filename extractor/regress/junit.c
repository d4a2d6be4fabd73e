#include "regress/junit.h"

#include "regress/record.h"

// XML 1.0 has no way to write most control characters.
static char *xml_text(const json_t *record, const char *key)
{
    g_autofree char *text = g_strdup(record_text(record, key));
    for (char *c = text; *c; c++)
        if (g_ascii_iscntrl(*c) && *c != '\n' && *c != '\t')
            *c = '?';
    return g_markup_escape_text(text, -1);
}

static const char *element_for(const json_t *record)
{
    if (record_status(record) == STATUS_PASSED)
        return NULL;
    return g_str_equal(record_text(record, "verdict"), "failed") ? "failure" : "error";
}

static void append_case(GString *xml, const json_t *record)
{
    g_autofree char *test = xml_text(record, "test");
    g_autofree char *name = xml_text(record, "name");
    g_string_append_printf(xml, "    <testcase classname=\"%s\" name=\"%s\" time=\"%.3f\"", test,
                           name, json_number_value(json_object_get(record, "seconds")));
    const char *element = element_for(record);
    if (!element) {
        g_string_append(xml, "/>\n");
        return;
    }
    g_autofree char *verdict = xml_text(record, "verdict");
    g_autofree char *message = xml_text(record, "message");
    g_autofree char *command = xml_text(record, "command");
    g_autofree char *output = xml_text(record, "output");
    g_string_append_printf(xml,
                           ">\n      <%s type=\"%s\" message=\"%s\">repeat with: %s</%s>\n"
                           "      <system-out>%s</system-out>\n    </testcase>\n",
                           element, verdict, message, command, element, output);
}

static void append_counts(GString *xml, const json_t *records)
{
    size_t failures = 0, errors = 0;
    double seconds = 0;
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *record = json_array_get(records, i);
        failures += g_strcmp0(element_for(record), "failure") == 0;
        errors += g_strcmp0(element_for(record), "error") == 0;
        seconds += json_number_value(json_object_get(record, "seconds"));
    }
    g_string_append_printf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n",
                           json_array_size(records), failures, errors, seconds);
}

char *junit_report(const json_t *records)
{
    json_auto_t *suites = json_object();
    for (size_t i = 0; i < json_array_size(records); i++) {
        json_t *record = json_array_get(records, i);
        const char *test = record_text(record, "test");
        if (!json_object_get(suites, test))
            json_object_set_new(suites, test, json_array());
        json_array_append(json_object_get(suites, test), record);
    }

    GString *xml =
        g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"hwkit\"");
    append_counts(xml, records);
    for (void *at = json_object_iter(suites); at; at = json_object_iter_next(suites, at)) {
        const json_t *members = json_object_iter_value(at);
        g_autofree char *name = xml_text(json_array_get(members, 0), "test");
        g_string_append_printf(xml, "  <testsuite name=\"%s\"", name);
        append_counts(xml, members);
        for (size_t i = 0; i < json_array_size(members); i++)
            append_case(xml, json_array_get(members, i));
        g_string_append(xml, "  </testsuite>\n");
    }
    g_string_append(xml, "</testsuites>\n");
    return g_string_free(xml, FALSE);
}
