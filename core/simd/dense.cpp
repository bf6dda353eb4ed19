#include "core/simd/dense.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/dense.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftlab::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, rowMultiple / 2>;
using Vector = hn::Vec<Floats>;

/// `rows` rows of the product from `first` on, two vectors at a time, summed in registers.
template <std::size_t rows>
HWY_INLINE void multiplyRows(const Strided& a, std::size_t first, const float* b, std::size_t length,
                             const float* bias, float* product) {
    const Floats d;
    const std::size_t lanes = hn::Lanes(d);
    for (std::size_t column = 0; column < length; column += 2 * lanes) {
        std::array<Vector, rows> left;
        std::array<Vector, rows> right;
        for (std::size_t r = 0; r < rows; ++r) {
            left[r] = bias != nullptr ? hn::LoadU(d, bias + column) : hn::Zero(d);
            right[r] = bias != nullptr ? hn::LoadU(d, bias + column + lanes) : hn::Zero(d);
        }
        for (std::size_t k = 0; k < a.columns; ++k) {
            const Vector bLeft = hn::LoadU(d, b + k * length + column);
            const Vector bRight = hn::LoadU(d, b + k * length + column + lanes);
            for (std::size_t r = 0; r < rows; ++r) {
                const Vector entry = hn::Set(d, a.data[(first + r) * a.rowStride + k * a.columnStride]);
                left[r] = hn::MulAdd(entry, bLeft, left[r]);
                right[r] = hn::MulAdd(entry, bRight, right[r]);
            }
        }
        for (std::size_t r = 0; r < rows; ++r) {
            hn::StoreU(left[r], d, product + (first + r) * length + column);
            hn::StoreU(right[r], d, product + (first + r) * length + column + lanes);
        }
    }
}

}  // namespace

void multiplyKernel(const Strided& matrix, const float* b, std::size_t length, const float* bias,
                    float* product) {
    const Strided a = matrix;  // A copy, which the stores cannot alias.
    std::size_t row = 0;
    for (; row + 6 <= a.rows; row += 6) multiplyRows<6>(a, row, b, length, bias, product);
    for (; row + 2 <= a.rows; row += 2) multiplyRows<2>(a, row, b, length, bias, product);
    if (row < a.rows) multiplyRows<1>(a, row, b, length, bias, product);
}

void dotRowsKernel(const float* rows, std::span<const float> weights, std::span<float> results) {
    const Floats d;
    for (float& result : results) {
        Vector sum = hn::Zero(d);
        for (std::size_t i = 0; i < weights.size(); i += hn::Lanes(d)) {
            sum = hn::MulAdd(hn::LoadU(d, rows + i), hn::LoadU(d, weights.data() + i), sum);
        }
        result = hn::GetLane(hn::SumOfLanes(d, sum));
        rows += weights.size();
    }
}

void siluKernel(std::span<float> values, float* slopes) {
    const Floats d;
    const Vector one = hn::Set(d, 1);
    // σ is 0 or 1 to single precision beyond ±20, and stopping there keeps subnormal numbers out.
    const Vector edge = hn::Set(d, 20);
    for (std::size_t i = 0; i < values.size(); i += hn::Lanes(d)) {
        const Vector z = hn::LoadU(d, values.data() + i);
        const Vector exponent = hn::Neg(hn::Min(hn::Max(z, hn::Neg(edge)), edge));
        const Vector sigmoid = hn::Div(one, hn::Add(one, hn::Exp(d, exponent)));
        const Vector value = hn::Mul(z, sigmoid);
        hn::StoreU(value, d, values.data() + i);
        if (slopes != nullptr) hn::StoreU(hn::MulAdd(value, hn::Sub(one, sigmoid), sigmoid), d, slopes + i);
    }
}

void exponentiateKernel(const float* logs, float limit, std::span<float> results) {
    const Floats d;
    for (std::size_t i = 0; i < results.size(); i += hn::Lanes(d)) {
        const Vector held = hn::Min(hn::Max(hn::LoadU(d, logs + i), hn::Set(d, -limit)), hn::Set(d, limit));
        hn::StoreU(hn::Exp(d, held), d, results.data() + i);
    }
}

void scaleKernel(std::span<float> values, const float* factors) {
    const Floats d;
    for (std::size_t i = 0; i < values.size(); i += hn::Lanes(d)) {
        hn::StoreU(hn::Mul(hn::LoadU(d, values.data() + i), hn::LoadU(d, factors + i)), d, values.data() + i);
    }
}

void adamKernel(const AdamStep& step, const float* gradient, float* mean, float* square,
                std::span<float> parameters) {
    const Floats d;
    for (std::size_t i = 0; i < parameters.size(); i += hn::Lanes(d)) {
        const Vector g = hn::LoadU(d, gradient + i);
        const Vector gg = hn::Mul(g, g);
        const Vector m = hn::MulAdd(hn::Set(d, step.meanDecay), hn::Sub(hn::LoadU(d, mean + i), g), g);
        const Vector v = hn::MulAdd(hn::Set(d, step.squareDecay), hn::Sub(hn::LoadU(d, square + i), gg), gg);
        hn::StoreU(m, d, mean + i);
        hn::StoreU(v, d, square + i);
        const Vector direction = hn::Div(m, hn::Add(hn::Sqrt(v), hn::Set(d, step.epsilon)));
        float* parameter = parameters.data() + i;
        hn::StoreU(hn::NegMulAdd(hn::Set(d, step.rate), direction, hn::LoadU(d, parameter)), d, parameter);
    }
}

}  // namespace driftlab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftlab::simd {

HWY_EXPORT(multiplyKernel);
HWY_EXPORT(dotRowsKernel);
HWY_EXPORT(siluKernel);
HWY_EXPORT(exponentiateKernel);
HWY_EXPORT(scaleKernel);
HWY_EXPORT(adamKernel);

void multiply(const Strided& a, const float* b, std::size_t length, const float* bias, float* product) {
    HWY_DYNAMIC_DISPATCH(multiplyKernel)(a, b, length, bias, product);
}

void dotRows(const float* rows, std::span<const float> weights, std::span<float> results) {
    HWY_DYNAMIC_DISPATCH(dotRowsKernel)(rows, weights, results);
}

void silu(std::span<float> values, float* slopes) {
    HWY_DYNAMIC_DISPATCH(siluKernel)(values, slopes);
}

void exponentiate(const float* logs, float limit, std::span<float> results) {
    HWY_DYNAMIC_DISPATCH(exponentiateKernel)(logs, limit, results);
}

void scale(std::span<float> values, const float* factors) {
    HWY_DYNAMIC_DISPATCH(scaleKernel)(values, factors);
}

void adam(const AdamStep& step, const float* gradient, float* mean, float* square,
          std::span<float> parameters) {
    HWY_DYNAMIC_DISPATCH(adamKernel)(step, gradient, mean, square, parameters);
}

}  // namespace driftlab::simd
#endif
