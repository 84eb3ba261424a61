// The cores and memory that the process may use.
#include "render/base/control_groups.h"
#include "render/device/device.h"
#include "tests/check.h"
#include "tests/scratch.h"

#include <stdlib.h>
#include <string.h>

static Error error;
static const char *this_program;

static void put(const char *folder, const char *name, const char *text)
{
    char path[PATH_CAPACITY];
    assert_ok(folder_make(scratch_path(folder), &error), error);
    assert_ok(path_join(path, folder, name, &error), error);
    scratch_file(path, text);
}

static void assert_limits(const char *membership, const char *mounts, uint64_t memory, uint64_t cpus)
{
    GroupLimits limits = control_groups_read(scratch_file("cgroup", membership), scratch_path(mounts));
    assert_int_equal(limits.memory_bytes, memory);
    assert_int_equal(limits.cpus, cpus);
}

static void a_batch_jobs_limits_are_found_above_its_own_group(void **state)
{
    (void)state;
    put("two/slurm", "memory.max", "64000000000\n");
    put("two/slurm/job_7", "memory.max", "8000000000\n");
    put("two/slurm/job_7", "cpu.max", "250000 100000\n");
    put("two/slurm/job_7/step_0", "memory.max", "max\n");
    put("two/slurm/job_7/step_0", "cpu.max", "max 100000\n");
    put("two/slurm/job_8", "memory.max", "1000\n");
    assert_limits("0::/slurm/job_7/step_0\n", "two", 8000000000, 3);
    assert_limits("0::/\n", "two", UINT64_MAX, UINT64_MAX);
}

static void version_1_has_a_group_for_each_controller(void **state)
{
    (void)state;
    put("one/memory/job", "memory.limit_in_bytes", "5000000\n");
    put("one/cpu,cpuacct", "cpu.cfs_quota_us", "-1\n");
    put("one/cpu,cpuacct", "cpu.cfs_period_us", "100000\n");
    put("one/cpu,cpuacct/other", "cpu.cfs_quota_us", "50000\n");
    put("one/cpu,cpuacct/other", "cpu.cfs_period_us", "100000\n");
    assert_limits("9:name=systemd:/\n4:memory:/job\n1:cpu,cpuacct:/other\n0::/\n", "one", 5000000, 1);
    assert_limits("4:memory:/\nnonsense\n1:cpu,cpuacct:/\n", "one", UINT64_MAX, UINT64_MAX);
}

static void a_container_sees_its_group_at_the_top(void **state)
{
    (void)state;
    put("container/memory", "memory.limit_in_bytes", "7000000\n");
    assert_limits("4:memory:/docker/0123abc\n", "container", 7000000, UINT64_MAX);
}

static void the_count_of_cores_follows_the_affinity(void **state)
{
    (void)state;
    char taskset[PATH_CAPACITY], count[16] = "";
    Child *child = NULL;
    if (platform_find_program("taskset", taskset))
        child = child_start((const char *const[]){taskset, "-c", "0", this_program, "count", NULL},
                            CHILD_OUTPUT, &error);
    if (child)
        child_read(child, count, sizeof count - 1);
    if (!child || !child_finish(child, &error))
        skip(); // there is no taskset, or core 0 is not ours
    assert_string_equal(count, "1");
}

static void the_cpus_free_memory_falls_as_it_is_used(void **state)
{
    (void)state;
    enum { BYTES = 64 << 20 };
    Device cpu;
    uint64_t before = 0, after = 0;
    assert_ok(device_open(&cpu, &(DeviceOptions){.ordinal = DEVICE_CPU}, &error), error);
    assert_ok(device_free_memory(&cpu, &before, &error), error);
    volatile char *block = malloc(BYTES);
    assert_non_null(block);
    for (size_t i = 0; block && i < BYTES; i += 1024)
        block[i] = 1;
    assert_ok(device_free_memory(&cpu, &after, &error), error);
    free((void *)block);
    assert_true(before < platform_physical_memory());
    assert_true(after + BYTES / 2 < before);
}

int main(int argc, char **argv)
{
    this_program = argv[0];
    if (argc > 1 && strcmp(argv[1], "count") == 0)
        return printf("%d", platform_cpu_count()) < 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_jobs_limits_are_found_above_its_own_group),
        cmocka_unit_test(version_1_has_a_group_for_each_controller),
        cmocka_unit_test(a_container_sees_its_group_at_the_top),
        cmocka_unit_test(the_count_of_cores_follows_the_affinity),
        cmocka_unit_test(the_cpus_free_memory_falls_as_it_is_used),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
