// One CPU thread's loop. Compiled for each REAL_TYPE and instruction set, and named by CPU_LOOPS.
//
// A walk runs alone through the branching phases, and joins a crew for the two hot ones. A full crew runs
// its rounds in SIMD lanes, and each member that leaves is replaced.
#include "kernels/iterate/cpu_iterate.h"
#include "kernels/iterate/launch_queue.h"

#if defined(LANE_BITS)
#include "kernels/iterate/cpu_simd.h"
#else
enum { LANES = 1 };
#endif

enum { ROUNDS_PER_CLOCK = 256, SMALL_GRAB = 8 };

typedef struct Member {
    Walk walk;
    Point point;
    uint32_t rounds;
    bool fresh;
} Member;

typedef struct Crew {
    Member members[2 * LANES]; // a whole direct crew may come over at once
    int count;
} Crew;

typedef struct Thread {
    Crew crews[2]; // indexed by `direct`
    const Launch *launch;
    bool (*time_is_up)(void *context);
    void *context;
    uint64_t steps;
    uint32_t rounds;
    bool with_slope, late;
} Thread;

// Counts a round, and says whether the member should have it.
static bool goes_on(Thread *thread, Member *member)
{
    if (!walk_is_running(&thread->launch->method, &member->walk))
        return false;
    if (++thread->rounds % ROUNDS_PER_CLOCK == 0 && thread->time_is_up(thread->context))
        thread->late = true;
    return !thread->late && member->rounds++ < thread->launch->patience;
}

static void advance(Thread *thread, Member *member)
{
    const Method *method = &thread->launch->method;
    Walk walk = member->walk;
    thread->steps += thread->with_slope ? walk_advance(method, &walk, &member->point, walk.phase, true)
                                        : walk_advance(method, &walk, &member->point, walk.phase, false);
    member->walk = walk;
}

// Runs the member until it reaches a hot phase; failing that, settles it.
static bool run_alone(Thread *thread, Member *member)
{
    while (goes_on(thread, member)) {
        if (member->walk.phase == PHASE_DIRECT || member->walk.phase == PHASE_PERTURBED)
            return true;
        advance(thread, member);
    }
    launch_settle(thread->launch, &member->walk, member->fresh, thread->with_slope);
    return false;
}

#if defined(LANE_BITS)
static void crew_round(Thread *thread, Member *members, int count, bool direct)
{
    const Method *method = &thread->launch->method;
    Lanes lanes;
    Lane lane = {0};
    for (int i = 0; i < LANES; i++) { // spare lanes repeat the last member
        if (i < count)
            lane = lane_open(method, &members[i].walk, &members[i].point, direct, thread->with_slope);
        lanes.value[0][i] = lane.value.re;
        lanes.value[1][i] = lane.value.im;
        lanes.constant[0][i] = lane.constant.re;
        lanes.constant[1][i] = lane.constant.im;
        lanes.slope[0][i] = lane.slope.re;
        lanes.slope[1][i] = lane.slope.im;
        lanes.unit[i] = lane.unit;
        lanes.floor[i] = lane.floor;
        lanes.norm[i] = lane.norm;
        lanes.at[i] = lane.at;
        lanes.chunks[i] = 0;
    }
    lanes_round(method, &lanes, direct, thread->with_slope);
    for (int i = 0; i < count; i++) {
        lane.value = complex_make(lanes.value[0][i], lanes.value[1][i]);
        lane.slope = complex_make(lanes.slope[0][i], lanes.slope[1][i]);
        lane.at = (Index)lanes.at[i];
        lane.chunks = (Index)lanes.chunks[i];
        thread->steps += walk_end_round(method, &members[i].walk, &lane, direct, thread->with_slope);
    }
}
#else
static void crew_round(Thread *thread, Member *members, int count, bool direct)
{
    (void)direct;
    for (int i = 0; i < count; i++)
        advance(thread, &members[i]);
}
#endif

static void crew_join(Thread *thread, const Member *member)
{
    bool direct = member->walk.phase == PHASE_DIRECT;
    Crew *crew = &thread->crews[direct];
    crew->members[crew->count++] = *member;
}

// Runs one round, and lets go of the members that left the phase.
static void crew_advance(Thread *thread, bool direct)
{
    Crew *crew = &thread->crews[direct];
    int count = crew->count < LANES ? crew->count : LANES;
    crew_round(thread, crew->members, count, direct);
    for (int i = count - 1; i >= 0; i--) {
        Member *member = &crew->members[i];
        bool goes = run_alone(thread, member);
        if (goes && (member->walk.phase == PHASE_DIRECT) == direct)
            continue;
        if (goes)
            crew_join(thread, member);
        *member = crew->members[--crew->count];
    }
}

// Runs crews until each has fewer than `fewest` members.
static void thin_crews(Thread *thread, int fewest)
{
    while (thread->crews[false].count >= fewest || thread->crews[true].count >= fewest)
        crew_advance(thread, thread->crews[false].count < fewest);
}

static uint64_t run(const Launch *launch, bool (*time_is_up)(void *context), void *context)
{
    Thread thread = {.launch = launch,
                     .time_is_up = time_is_up,
                     .context = context,
                     .with_slope = launch->planes.distance != NULL};
    uint32_t memory = 0;
    uint32_t started = 0;
    while (!thread.late) {
        Grab grab = launch_grab(launch, SMALL_GRAB, &memory);
        if (grab.count == 0)
            break;
        for (uint32_t item = grab.first; item < grab.first + grab.count; item++) {
            Member member = {.fresh = grab.fresh};
            if (!launch_take(launch, grab.fresh, item, &member.walk, &member.point))
                continue;
            started += grab.fresh;
            if (run_alone(&thread, &member))
                crew_join(&thread, &member);
            thin_crews(&thread, LANES);
        }
        if (grab.fresh && time_is_up(context))
            break;
    }
    thin_crews(&thread, 1);
    counter_add(&launch->counters->started, started);
    return thread.steps;
}

const CpuLoops CPU_LOOPS = {sizeof(Walk), run};
