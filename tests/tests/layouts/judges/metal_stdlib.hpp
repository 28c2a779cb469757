// As much of Metal's library as the round trip's shaders use. Vectors are clang's, as in Metal,
// and the sizes that are asserted are those of Metal's specification.
#pragma once
#include <cstdio>
#include <cstring>
#include <type_traits>

#define kernel
#define device
#define constant const
#define thread
#define threadgroup

inline unsigned min(unsigned a, unsigned b) { return a < b ? a : b; }

template <class To, class From> To as_type(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

namespace metal {
using uint = unsigned;
template <class T, int N> using vec = T __attribute__((ext_vector_type(N)));
template <class T, size_t N> struct array {
    T items[N];
    T& operator[](size_t index) { return items[index]; }
    const T& operator[](size_t index) const { return items[index]; }
};

template <class T, int N> struct packed {
    T items[N];
    packed() = default;
    packed(vec<T, N> from) { memcpy(items, &from, sizeof items); }
    operator vec<T, N>() const {
        vec<T, N> to = {};
        memcpy(&to, items, sizeof items);
        return to;
    }
    T& operator[](size_t index) { return items[index]; }
    const T& operator[](size_t index) const { return items[index]; }
};

// clang has no vectors of `bool` to index.
template <int N> struct bools {
    union {
        bool items[N];
        struct { bool x, y, z, w; };
    };
    bools() = default;
    bools(vec<int, N> compared) {
        for (int index = 0; index < N; index++) items[index] = compared[index];
    }
    bool& operator[](size_t index) { return items[index]; }
    const bool& operator[](size_t index) const { return items[index]; }
};

template <class V, int N> V select(V no, V yes, bools<N> which) {
    for (int index = 0; index < N; index++) no[index] = which[index] ? yes[index] : no[index];
    return no;
}
template <class V, int N> V select(V no, V yes, vec<int, N> which) {
    return select(no, yes, bools<N>(which));
}

inline float clamp(float value, float low, float high) {
    return value < low ? low : value > high ? high : value;
}

template <int C, int R> struct matrix {
    vec<float, R> columns[C];
    matrix() = default;
    template <class... Column, class = std::enable_if_t<sizeof...(Column) == C>>
    matrix(Column... given) : columns{vec<float, R>(given)...} {}
    vec<float, R>& operator[](size_t index) { return columns[index]; }
    const vec<float, R>& operator[](size_t index) const { return columns[index]; }
};

template <int C, int R> matrix<R, C> transpose(matrix<C, R> from) {
    matrix<R, C> to = {};
    for (int column = 0; column < C; column++)
        for (int row = 0; row < R; row++) to[row][column] = from[column][row];
    return to;
}

// A vector from its numbers, from one for all, or from another vector.
template <class V, int N, class... Part> V make(Part... parts) {
    V made = {};
    if constexpr (sizeof...(Part) > 1) {
        int index = 0;
        ((made[index++] = parts), ...);
    } else if constexpr (sizeof...(Part) == 1) {
        auto only = (parts, ...);
        for (int index = 0; index < N; index++) {
            // These shaders convert no vector of `int` but a comparison's, in which clang has -1 for true.
            constexpr bool is_compared = std::is_same_v<decltype(only), vec<int, N>> && !std::is_same_v<V, vec<int, N>>;
            if constexpr (std::is_arithmetic_v<decltype(only)>) made[index] = only;
            else if constexpr (is_compared) made[index] = only[index] != 0;
            else made[index] = only[index];
        }
    }
    return made;
}

#define OF_LENGTH(N)                                                                               \
    using float##N = vec<float, N>;                                                                \
    using int##N = vec<int, N>;                                                                    \
    using uint##N = vec<uint, N>;                                                                  \
    using short##N = vec<short, N>;                                                                \
    using bool##N = bools<N>;                                                                      \
    using packed_float##N = packed<float, N>;                                                      \
    using packed_int##N = packed<int, N>;                                                          \
    using packed_uint##N = packed<uint, N>;                                                        \
    using float2x##N = matrix<2, N>;                                                               \
    using float3x##N = matrix<3, N>;                                                               \
    using float4x##N = matrix<4, N>;
OF_LENGTH(2) OF_LENGTH(3) OF_LENGTH(4)

static_assert(sizeof(float3) == 16 && alignof(float3) == 16 && alignof(float2) == 8);
static_assert(sizeof(packed_float3) == 12 && alignof(packed_float3) == 4);
static_assert(sizeof(float3x2) == 24 && sizeof(float2x3) == 32 && alignof(float2x3) == 16);
}

#define float2(...) make<metal::float2, 2>(__VA_ARGS__)
#define float3(...) make<metal::float3, 3>(__VA_ARGS__)
#define float4(...) make<metal::float4, 4>(__VA_ARGS__)
#define int2(...) make<metal::int2, 2>(__VA_ARGS__)
#define int3(...) make<metal::int3, 3>(__VA_ARGS__)
#define int4(...) make<metal::int4, 4>(__VA_ARGS__)
#define uint2(...) make<metal::uint2, 2>(__VA_ARGS__)
#define uint3(...) make<metal::uint3, 3>(__VA_ARGS__)
#define uint4(...) make<metal::uint4, 4>(__VA_ARGS__)
#define short2(...) make<metal::short2, 2>(__VA_ARGS__)
#define short3(...) make<metal::short3, 3>(__VA_ARGS__)
#define short4(...) make<metal::short4, 4>(__VA_ARGS__)
#define bool2(...) make<metal::bool2, 2>(__VA_ARGS__)
#define bool3(...) make<metal::bool3, 3>(__VA_ARGS__)
#define bool4(...) make<metal::bool4, 4>(__VA_ARGS__)

// A buffer, as whichever type the kernel takes it.
struct Bytes {
    void* start;
    template <class T> operator T&() const { return *(T*)start; }
    operator const unsigned*() const { return (unsigned*)start; }
};

inline void print_words(const void* start, size_t size) {
    for (size_t index = 0; index < size / 4; index++) printf("%u ", ((unsigned*)start)[index]);
}
