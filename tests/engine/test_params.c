// Parameters, dotted names and the configuration.
#include "fixture.h"

#include <stdlib.h>

typedef struct Cache {
    SimObj obj;
    uint16_t ways;
    int8_t bias;
    uint64_t size;
    bool prefetch;
    float leakage;
    const char *policy;
    SimTime latency;
    struct Cache *next;
} Cache;

static const SimParam cache_params[] = {
    SIM_PARAM(Cache, ways, "Lines in a set", .initial = "4", .min = 1, .max = 16),
    SIM_PARAM(Cache, bias, "A signed one", .initial = "-128"),
    SIM_PARAM(Cache, size, "Bytes", .required = true),
    SIM_PARAM(Cache, prefetch, "Whether it does", .initial = "true"),
    SIM_PARAM(Cache, leakage, "Watts", .initial = "0.25"),
    SIM_PARAM(Cache, policy, "Of replacement", .initial = "lru"),
    SIM_PARAM_TIME(Cache, latency, "Of a hit", .initial = "2 ns"),
    SIM_PARAM_OBJECT(Cache, next, "Where misses go"),
    {0},
};

static void note_ways(SimObj *obj)
{
    trace("%s:%d", obj->name, ((Cache *)obj)->ways);
}

static void describe(SimObj *obj, SimConfig *config)
{
    sim_config_number(config, "sets", ((Cache *)obj)->size / 64 / ((Cache *)obj)->ways);
}

static const SimObjOps ops = {
    .type = "Cache", .params = cache_params, .describe = describe, .init = note_ways};

static Cache *cache_new(const char *name)
{
    return SIM_OBJ_NEW_WITH(Cache, test_sim, name, &ops, .size = 1024, .prefetch = false);
}

TEST(parameters_come_from_defaults_code_and_text)
{
    Cache *l1 = cache_new("l1"), *l2 = cache_new("l2");
    assert_true(l1->ways == 4 && l1->bias == -128 && !l1->prefetch && l1->latency == 2000);
    assert_true(sim_param_set(&l1->obj, "size", "32 KiB") && l1->size == 32768);
    assert_true(sim_param_set(&l1->obj, "size", "2M") && l1->size == 2 << 20);
    assert_true(sim_param_set(&l1->obj, "size", "0xffffffffffffffff") && l1->size == UINT64_MAX);
    assert_true(sim_param_set(&l1->obj, "ways", "010") && l1->ways == 10);
    assert_true(sim_param_set(&l1->obj, "next", "l2") && l1->next == l2);
    assert_clean_run();
    assert_false(sim_param_set(&l1->obj, "ways", "2"));
    assert_logged("parameter l1.ways cannot be set after the object's init");
}

static void assert_refused(const char *overrides, const char *message)
{
    setenv("HWKIT_PARAMS", overrides, 1);
    fixture_restart();
    unsetenv("HWKIT_PARAMS");
    cache_new("cpu.l1");
    assert_int_equal(sim_run(test_sim), 2);
    assert_logged(message);
}

TEST(the_environment_overrides_and_is_checked)
{
    setenv("HWKIT_PARAMS", "cpu.l1.ways=2\ncpu.l1.ways=8", 1);
    fixture_restart();
    cache_new("cpu.l1")->ways = 1;
    assert_clean_run();
    assert_trace("cpu.l1:8@0 ");

    assert_refused("cpu.l1.ways=17", "parameter cpu.l1.ways is 17, and must be at most 16");
    assert_trace("");
    assert_refused("cpu.l1.ways=0", "must be at least 1");
    assert_refused("cpu.l1.size=0", "parameter cpu.l1.size needs a value");
    assert_refused("cpu.l1.bias=128", "takes a whole number that its type can hold, not '128'");
    assert_refused("cpu.l1.size=-1", "takes a whole number");
    assert_refused("cpu.l1.size=16777216T", "takes a whole number");
    assert_refused("cpu.l1.latency=3", "takes a time");
    assert_refused("cpu.l1.leakage=1e60", "takes a finite number");
    assert_refused("cpu.l1.next=l3", "takes the name of an object");
    assert_refused("cpu.l1.way=1", "has no parameter 'way'\n  it has ways: Lines in a set\n");
    assert_refused("cpu.l2.ways=1", "no object is named 'cpu.l2'");
}

TEST(names_form_a_hierarchy)
{
    SimObj *deep = SIM_OBJ_NEW(SimObj, test_sim, "soc.cluster.cpu", NULL);
    assert_null(sim_obj_parent(deep));
    SimObj *soc = SIM_OBJ_NEW(SimObj, test_sim, "soc", NULL);
    assert_ptr_equal(sim_obj_parent(deep), soc);
    assert_ptr_equal(sim_obj_child(soc, "cluster.cpu"), deep);
    for (int i = 0; i < 1000; i++) {
        const char *name = sim_format(test_sim, "n%d", i);
        SimObj *child = SIM_OBJ_NEW(SimObj, test_sim, sim_obj_path(deep, name), NULL);
        assert_ptr_equal(sim_obj_child(deep, name), child);
        assert_ptr_equal(sim_obj_parent(child), deep);
    }
    assert_null(sim_obj_find(test_sim, "soc.cluster"));
}

TEST(the_configuration_is_dumped)
{
    SIM_OBJ_NEW(SimObj, test_sim, "cpu", NULL);
    Cache *l1 = cache_new("cpu.l1");
    l1->next = cache_new("cpu.l2");
    l1->policy = "a\n[b]";
    assert_true(sim_config_dump(test_sim, "config.ini") &&
                sim_config_dump(test_sim, "config.json"));
    const char *ini = take_file("config.ini"), *json = take_file("config.json");
    assert_contains(ini, "[root]\nversion=1\ntype=Root\nchildren=cpu\n");
    assert_contains(ini, "[cpu]\ntype=SimObj\nchildren=l1 l2\n\n[cpu.l1]\ntype=Cache\nways=4\n"
                         "bias=-128\nsize=1024\nprefetch=false\nleakage=0.25\npolicy=a_[b]\n"
                         "latency=2000\nnext=cpu.l2\nsets=4\n");
    assert_contains(json, "\"children\": [\"l1\", \"l2\"]\n");
    assert_contains(json, "\"policy\": \"a\\u000a[b]\",");
    assert_contains(json, "\"next\": null,");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(parameters_come_from_defaults_code_and_text),
        CASE(the_environment_overrides_and_is_checked),
        CASE(names_form_a_hierarchy),
        CASE(the_configuration_is_dumped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
