#pragma once

#include <cstddef>
#include <span>

/// The single-precision loops of a dense network. Matrices are stored by rows, and every row length and span
/// size here is a multiple of `rowMultiple`.
namespace driftlab::simd {

inline constexpr std::size_t rowMultiple = 32;

constexpr std::size_t paddedLength(std::size_t length) {
    return (length + rowMultiple - 1) / rowMultiple * rowMultiple;
}

/// A matrix of any shape whose (i, k) entry is data[i·rowStride + k·columnStride].
struct Strided {
    const float* data;
    std::size_t rows;
    std::size_t columns;
    std::size_t rowStride;
    std::size_t columnStride;

    [[nodiscard]] Strided transposed() const { return {data, columns, rows, columnStride, rowStride}; }
};

/// product = a·b, with `bias` added to each row unless it is null. Rows of b and the product are `length`
/// long.
void multiply(const Strided& a, const float* b, std::size_t length, const float* bias, float* product);

/// results[i] = the dot product of `weights` with row i of `rows`.
void dotRows(const float* rows, std::span<const float> weights, std::span<float> results);

/// Replaces each z by z·σ(z), and writes the derivative to `slopes` unless it is null.
void silu(std::span<float> values, float* slopes);

/// results[i] = e^logs[i], with the exponent held within ±`limit`.
void exponentiate(const float* logs, float limit, std::span<float> results);

/// values[i] *= factors[i].
void scale(std::span<float> values, const float* factors);

/// One step of Adam. `rate` and `epsilon` already hold the correction for the moments' starting at 0.
struct AdamStep {
    float rate;
    float meanDecay;
    float squareDecay;
    float epsilon;
};
void adam(const AdamStep& step, const float* gradient, float* mean, float* square,
          std::span<float> parameters);

}  // namespace driftlab::simd
