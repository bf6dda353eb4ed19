#include "core/simd/noise.h"

#include <array>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/noise.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftlab::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Words = hn::RebindToUnsigned<Floats>;
using Word = hn::Vec<Words>;

template <int... rotations>
HWY_INLINE void mix(Word& a, Word& b) {
    ((a = hn::Add(a, b), b = hn::Xor(hn::RotateRight<32 - rotations>(b), a)), ...);
}

HWY_INLINE void threefry(std::uint64_t key, Word& a, Word& b) {
    const Words d;
    const auto low = static_cast<std::uint32_t>(key);
    const auto high = static_cast<std::uint32_t>(key >> 32U);
    const std::array<std::uint32_t, 3> schedule{low, high, low ^ high ^ 0x1BD11BDAU};
    for (std::uint32_t group = 0; group <= 5; ++group) {
        a = hn::Add(a, hn::Set(d, schedule[group % 3]));
        b = hn::Add(b, hn::Set(d, schedule[(group + 1) % 3] + group));
        if (group % 2 == 0) {
            mix<13, 15, 26, 6>(a, b);
        } else if (group < 5) {
            mix<17, 29, 16, 24>(a, b);
        }
    }
}

/// On (0, 1], from the top 31 bits.
HWY_INLINE hn::Vec<Floats> uniform(Word bits) {
    const Floats d;
    const auto whole = hn::ConvertTo(d, hn::BitCast(hn::RebindToSigned<Floats>(), hn::ShiftRight<1>(bits)));
    return hn::MulAdd(whole, hn::Set(d, 0x1p-31F), hn::Set(d, 0x1p-32F));
}

}  // namespace

void drawNormalPairs(std::uint64_t key, const std::uint32_t* streams, std::uint32_t draw, std::size_t count,
                     float* first, float* second) {
    const Floats d;
    for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
        Word a = hn::LoadU(Words(), streams + i);
        Word b = hn::Set(Words(), draw);
        threefry(key, a, b);
        const auto radius = hn::Sqrt(hn::Abs(hn::Mul(hn::Set(d, 2), hn::Log(d, uniform(a)))));
        const auto angle = hn::Mul(uniform(b), hn::Set(d, 2 * std::numbers::pi_v<float>));
        hn::StoreU(hn::Mul(radius, hn::Cos(d, angle)), d, first + i);
        hn::StoreU(hn::Mul(radius, hn::Sin(d, angle)), d, second + i);
    }
}

}  // namespace driftlab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftlab::simd {

HWY_EXPORT(drawNormalPairs);

void normalPairs(std::uint64_t key, const std::uint32_t* streams, std::uint32_t draw, std::size_t count,
                 float* first, float* second) {
    HWY_DYNAMIC_DISPATCH(drawNormalPairs)(key, streams, draw, count, first, second);
}

}  // namespace driftlab::simd
#endif
