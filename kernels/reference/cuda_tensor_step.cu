// The kernel of tensor_step.h. All its blocks run at once, and meet at a barrier after each step.
#include "kernels/reference/tensor_step.h"

#define WHOLE_WARP 0xffffffffU
#define DEVICE_INLINE static __device__ __forceinline__

enum {
    WARP = 32,
    WARPS = 8, // half for each part of z; within a half, each takes every fourth unit
    THREADS = WARP * WARPS,
    PART_WARPS = WARPS / 2,
    LOADS_AT_ONCE = 4,
    FIRST_FACTOR_LIMBS = (MOST_UNITS + 1) * UNIT_LIMBS,
    SECOND_FACTOR_LIMBS = (MOST_UNITS - 1) * UNIT_LIMBS + TILE_LIMBS,
    PADDED_TILE_LIMBS = TILE_LIMBS / 8 * 9, // keeps the lanes of a warp in different banks
};

typedef union BlockMemory {
    struct {
        ALIGNED(16) uint32_t first[2][FIRST_FACTOR_LIMBS]; // by part
        uint32_t second[2][SECOND_FACTOR_LIMBS];
    } digits;
    int64_t sums[WARPS][PADDED_TILE_LIMBS];
} BlockMemory;

// From L2, since other blocks wrote it.
DEVICE_INLINE LimbSums load_sums(const LimbSums *number, int32_t limbs, int32_t index)
{
    longlong2 sums =
        (uint32_t)index < (uint32_t)limbs ? __ldcg((const longlong2 *)number + index) : longlong2{};
    return LimbSums{sums.x, sums.y};
}

DEVICE_INLINE LimbSums next_lanes_sums(LimbSums own)
{
    return LimbSums{__shfl_down_sync(WHOLE_WARP, (long long)own.re, 1),
                    __shfl_down_sync(WHOLE_WARP, (long long)own.im, 1)};
}

// A warp takes runs of 31 limbs; its last lane only supplies a carry. The runs of the first factor come
// first.
DEVICE_INLINE void load_digits(BlockMemory *memory, const LimbSums *z, int32_t limbs, Share share)
{
    const int run = WARP - 1;
    int lane = threadIdx.x % WARP;
    int counts[2] = {(share.units + 1) * UNIT_LIMBS, (share.units - 1) * UNIT_LIMBS + TILE_LIMBS};
    int starts[2] = {share.first_unit * UNIT_LIMBS - (UNIT_LIMBS - 1),
                     share.first_column / 4 - (share.first_unit + share.units - 1) * UNIT_LIMBS};
    int first_runs = (counts[0] + run - 1) / run;
    int runs = first_runs + (counts[1] + run - 1) / run;
    for (int base = threadIdx.x / WARP; base < runs; base += WARPS * LOADS_AT_ONCE) {
        LimbSums loaded[LOADS_AT_ONCE];
        UNROLLED
        for (int i = 0; i < LOADS_AT_ONCE; i++) {
            int at = base + i * WARPS;
            int limb = at < first_runs ? starts[0] + at * run : starts[1] + (at - first_runs) * run;
            loaded[i] = load_sums(z, at < runs ? limbs : 0, limb + lane);
        }
        UNROLLED
        for (int i = 0; i < LOADS_AT_ONCE; i++) {
            int at = base + i * WARPS;
            if (at >= runs)
                break;
            bool is_second = at >= first_runs;
            int place = (is_second ? at - first_runs : at) * run + lane;
            LimbSums next = next_lanes_sums(loaded[i]);
            if (lane == run || place >= (is_second ? counts[1] : counts[0]))
                continue;
            bool exists = (is_second ? starts[1] : starts[0]) + place >= 0;
            UNROLLED
            for (int part = 0; part < 2; part++) {
                uint32_t *row = is_second ? memory->digits.second[part] : memory->digits.first[part];
                row[place] = exists ? factor_digits(loaded[i], next, part, is_second) : 0;
            }
        }
    }
}

// sums (16 x 8) += a (16 x 32) b (32 x 8), each spread over the warp as the PTX manual gives for m16n8k32.
DEVICE_INLINE void multiply_add(int32_t sums[4], const uint32_t a[4], uint32_t b0, uint32_t b1)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, "
        "{%0,%1,%2,%3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b0), "r"(b1));
#else
    UNROLLED
    for (int i = 0; i < 4; i++)
        asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0,%1}, {%2}, {%3}, {%0,%1};"
            : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
            : "r"(a[i]), "r"(i < 2 ? b0 : b1));
#endif
}

// Four bytes of the window from `start` on, in reverse.
DEVICE_INLINE uint32_t toeplitz_word(const uint32_t window[6], int start)
{
    return __byte_perm(window[start / 4], window[start / 4 + 1], 0x0123 + 0x1111 * (start % 4));
}

// A lane is in a row (lane / 4) and a quarter (lane % 4). Rows and terms are permuted, so that it holds the
// eight adjacent columns from 8 row + 64 (8 n + 2 quarter + c) on, in sums[e / 2][n][e % 2 * 2 + c], and
// reads the sixteen adjacent terms from 16 quarter on.
DEVICE_INLINE void sum_columns(const BlockMemory *memory, Share share, int32_t sums[4][4][4])
{
    int warp = threadIdx.x / WARP, row = threadIdx.x % WARP / 4, quarter = threadIdx.x % 4;
    const uint2 *first = (const uint2 *)memory->digits.first[warp / PART_WARPS] + row - 2 * quarter + 6;
    const uint4 *second = (const uint4 *)memory->digits.second[warp / PART_WARPS] + threadIdx.x % WARP;
    for (int unit = warp % PART_WARPS; unit < share.units; unit += PART_WARPS) {
        uint32_t window[6];
        uint4 b[4];
        UNROLLED
        for (int i = 0; i < 3; i++) {
            uint2 pair = first[8 * unit + i];
            window[2 * i] = pair.x;
            window[2 * i + 1] = pair.y;
        }
        UNROLLED
        for (int n = 0; n < 4; n++)
            b[n] = second[4 * (share.units - 1 - unit) + WARP * n];
        UNROLLED
        for (int half = 0; half < 2; half++) {
            UNROLLED
            for (int m = 0; m < 4; m++) {
                int start = 12 + 2 * m - 8 * half;
                uint32_t a[4] = {toeplitz_word(window, start), toeplitz_word(window, start + 1),
                                 toeplitz_word(window, start - 4), toeplitz_word(window, start - 3)};
                UNROLLED
                for (int n = 0; n < 4; n++)
                    multiply_add(sums[m][n], a, half ? b[n].z : b[n].x, half ? b[n].w : b[n].y);
            }
        }
    }
}

DEVICE_INLINE int padded(int limb)
{
    return limb + limb / 32 * 4;
}

DEVICE_INLINE void add_share(BlockMemory *memory, const LimbSums *z, LimbSums *out, int32_t limbs,
                             Share share, const int *signs)
{
    load_digits(memory, z, limbs, share);
    __syncthreads();
    int32_t sums[4][4][4] = {};
    sum_columns(memory, share, sums);
    __syncthreads();
    int row = threadIdx.x % WARP / 4, quarter = threadIdx.x % 4;
    UNROLLED
    for (int i = 0; i < 8; i++) {
        int n = i / 2, c = i % 2;
        longlong2 limb_pair = {
            columns_to_sum(sums[0][n][c], sums[0][n][2 + c], sums[1][n][c], sums[1][n][2 + c]),
            columns_to_sum(sums[2][n][c], sums[2][n][2 + c], sums[3][n][c], sums[3][n][2 + c])};
        *(longlong2 *)&memory
             ->sums[threadIdx.x / WARP][padded(2 * row + UNIT_LIMBS * (8 * n + 2 * quarter + c))] = limb_pair;
    }
    __syncthreads();
    UNROLLED
    for (int i = 0; i < 2 * TILE_LIMBS / THREADS; i++) {
        int part = threadIdx.x % 2, limb = (i * THREADS + threadIdx.x) / 2;
        int64_t sum = 0;
        UNROLLED
        for (int warp = 0; warp < PART_WARPS; warp++)
            sum += memory->sums[part * PART_WARPS + warp][padded(limb)];
        limb += share.first_column / 4;
        if (limb >= 0 && sum != 0)
            atomicAdd((unsigned long long *)&out[limb] + part,
                      (unsigned long long)(sum * ((1 + part) * signs[part])));
    }
}

// By the first warp.
DEVICE_INLINE PointRecord make_record(const LimbSums *z, int32_t limbs)
{
    const int run = WARP - RECORD_LIMBS;
    PointRecord record = {};
    for (record.first = 0; record.first < limbs; record.first += run) {
        LimbSums own = load_sums(z, limbs, record.first + threadIdx.x);
        LimbSums next = next_lanes_sums(own);
        int32_t re = limb_from_sums(own.re, next.re), im = limb_from_sums(own.im, next.im);
        uint32_t leading = __ballot_sync(WHOLE_WARP, re != 0 || im != 0) & ((1U << run) - 1);
        if (leading == 0)
            continue;
        UNROLLED
        for (int i = 0; i < RECORD_LIMBS; i++) {
            record.re[i] = __shfl_sync(WHOLE_WARP, re, __ffs(leading) - 1 + i);
            record.im[i] = __shfl_sync(WHOLE_WARP, im, __ffs(leading) - 1 + i);
        }
        record.first += __ffs(leading) - 1;
        return record;
    }
    record.first = limbs;
    return record;
}

// The barrier numbered from 1. Returns whether any block's first thread gave up at it.
DEVICE_INLINE bool meet(TensorControl *control, uint32_t number, bool gives_up)
{
    __syncthreads();
    uint64_t seen = 0;
    if (threadIdx.x == 0) {
        uint64_t arrival = 1 + (gives_up ? (uint64_t)number << 32 : 0);
        asm volatile("red.release.gpu.global.add.u64 [%0], %1;" ::"l"(&control->barrier), "l"(arrival)
                     : "memory");
        do
            asm volatile("ld.acquire.gpu.global.u64 %0, [%1];"
                         : "=l"(seen)
                         : "l"(&control->barrier)
                         : "memory");
        while ((uint32_t)seen < number * gridDim.x);
    }
    return __syncthreads_or(seen >> 32 == number);
}

DEVICE_INLINE void copy_number(LimbSums *to, const LimbSums *from, int32_t limbs)
{
    for (int i = (gridDim.x - 1 - blockIdx.x) * THREADS + threadIdx.x; i < limbs; i += gridDim.x * THREADS)
        to[i] = load_sums(from, limbs, i);
}

static __global__ void __launch_bounds__(THREADS, 2) tensor_steps(const __grid_constant__ TensorLaunch launch)
{
    __shared__ BlockMemory memory;
    __shared__ int signs[2];
    if (threadIdx.x < 2)
        signs[threadIdx.x] = 1;
    int32_t limbs = launch.limbs, workers = gridDim.x - 1;
    bool records = blockIdx.x == workers && threadIdx.x < WARP;
    Share own = launch.shares[blockIdx.x < workers ? blockIdx.x : 0];
    LimbSums *z = launch.sums, *out = z + limbs, *later = out + limbs;
    copy_number(z, launch.state, limbs);
    copy_number(out, launch.constant, limbs);
    meet(launch.control, 1, false);

    float growth = 0;
    int32_t step = 0;
    for (;; step++) {
        if (records && step > 0) {
            PointRecord record = make_record(z, limbs);
            growth += record_growth(&record);
            if (threadIdx.x == 0)
                launch.records[step - 1] = record;
        }
        if (step == launch.steps)
            break;
        if (launch.squares.line_count > 0 && threadIdx.x < WARP) { // every block finds them for itself
            PointRecord record = make_record(z, limbs);
            SquareSigns found = record_signs(&launch, step, &record);
            if (threadIdx.x < 2)
                signs[threadIdx.x] = threadIdx.x ? found.im : found.re;
        }
        for (int i = blockIdx.x; blockIdx.x < workers && i < launch.share_count; i += workers) {
            if (i != blockIdx.x)
                __syncthreads();
            add_share(&memory, z, out, limbs, i == blockIdx.x ? own : launch.shares[i], signs);
        }
        copy_number(later, launch.constant, limbs);
        if (meet(launch.control, step + 2, growth < -launch.spare_bits))
            break;
        LimbSums *spent = z;
        z = out, out = later, later = spent;
    }
    copy_number(launch.state, z, limbs);
    if (records && threadIdx.x == 0)
        launch.control->steps = step;
}

int launch_tensor_steps(const void *tensor_launch, void *stream)
{
    void *arguments[] = {(void *)tensor_launch};
    return cudaLaunchCooperativeKernel((const void *)tensor_steps,
                                       ((const TensorLaunch *)tensor_launch)->blocks, THREADS, arguments, 0,
                                       (cudaStream_t)stream);
}
