#include "core/learn/network.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/simd/dense.h"

namespace driftlab {
namespace {

simd::Strided byRows(const float* data, std::size_t rows, std::size_t columns) {
    return {data, rows, columns, columns, 1};
}

}  // namespace

Network::Network(std::size_t inputs, std::span<const std::size_t> hidden, Random random) {
    std::size_t realInputs = inputs;
    for (const std::size_t units : hidden) {
        const Layer layer{layers_.empty() ? inputs : layers_.back().width, simd::paddedLength(units),
                          parameters_.size()};
        parameters_.resize(layer.end());
        const double bound = std::sqrt(2 / static_cast<double>(realInputs));
        const auto draw = [&] { return static_cast<float>(bound * (2 * random.uniform() - 1)); };
        for (std::size_t unit = 0; unit < units; ++unit) {
            for (std::size_t i = 0; i < realInputs; ++i)
                parameters_[layer.weights + i * layer.width + unit] = draw();
            parameters_[layer.biases() + unit] = draw();
        }
        layers_.push_back(layer);
        realInputs = units;
    }
    parameters_.resize(simd::paddedLength(outputBias() + 1));
}

std::vector<float> Network::logits(std::span<const float> features) const {
    const std::size_t inputs = layers_.front().inputs;
    std::vector<float> result(features.size() / inputs);
    Pass pass(*this);
    for (std::size_t first = 0; first < result.size(); first += Pass::tile) {
        const std::size_t rows = std::min(Pass::tile, result.size() - first);
        pass.forward(&features[first * inputs], std::span(result).subspan(first, rows), false);
    }
    return result;
}

Network::Pass::Pass(const Network& network)
    : network_(network), values_(network.layers_.size()), slopes_(network.layers_.size()) {}

double Network::Pass::differentiate(Loss loss, std::span<const float> features,
                                    std::span<const std::uint8_t> labels, std::span<float> gradient) {
    const auto count = static_cast<float>(labels.size());
    double squares = 0;
    std::array<float, tile> buffer{};
    for (std::size_t first = 0; first < labels.size(); first += tile) {
        const float* rows = &features[first * network_.layers_.front().inputs];
        const std::span<float> outputs(buffer.data(), std::min(tile, labels.size() - first));
        forward(rows, outputs, true);
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            // Beyond ±30 the slope would be subnormal, and slow.
            const float h = 1 / (1 + std::exp(-std::clamp(outputs[i], -30.0F, 30.0F)));
            const float miss = h - static_cast<float>(labels[first + i]);
            squares += static_cast<double>(miss * miss);
            outputs[i] = miss * slopePerMiss(loss, h) / count;
        }
        if (first == 0) {
            backward(rows, outputs, gradient);
        } else {
            partialGradient_.resize(gradient.size());
            backward(rows, outputs, partialGradient_);
            std::ranges::transform(gradient, partialGradient_, gradient.begin(), std::plus<>());
        }
    }
    return squares / static_cast<double>(count);
}

void Network::Pass::forward(const float* features, std::span<float> logits, bool keepSlopes) {
    const float* parameters = network_.parameters_.data();
    const float* input = features;
    for (std::size_t l = 0; l < values_.size(); ++l) {
        const Layer& layer = network_.layers_[l];
        values_[l].resize(logits.size() * layer.width);
        if (keepSlopes) slopes_[l].resize(values_[l].size());
        simd::multiply(byRows(input, logits.size(), layer.inputs), parameters + layer.weights, layer.width,
                       parameters + layer.biases(), values_[l].data());
        simd::silu(values_[l], keepSlopes ? slopes_[l].data() : nullptr);
        input = values_[l].data();
    }
    simd::dotRows(input, {parameters + network_.outputWeights(), network_.layers_.back().width}, logits);
    for (float& logit : logits) logit += parameters[network_.outputBias()];
}

/// Once a layer's values have given their share of the gradient, their buffer takes the loss's slopes in
/// them.
void Network::Pass::backward(const float* features, std::span<const float> logitSlopes,
                             std::span<float> gradient) {
    const float* parameters = network_.parameters_.data();
    const std::size_t rows = logitSlopes.size();
    const std::size_t lastWidth = network_.layers_.back().width;
    const simd::Strided column = byRows(logitSlopes.data(), rows, 1);
    simd::multiply(column.transposed(), values_.back().data(), lastWidth, nullptr,
                   &gradient[network_.outputWeights()]);
    gradient[network_.outputBias()] = std::accumulate(logitSlopes.begin(), logitSlopes.end(), 0.0F);
    simd::multiply(column, parameters + network_.outputWeights(), lastWidth, nullptr, values_.back().data());

    const float one = 1;
    for (std::size_t l = values_.size(); l-- > 0;) {
        const Layer& layer = network_.layers_[l];
        simd::scale(values_[l], slopes_[l].data());
        const float* deltas = values_[l].data();
        const simd::Strided input = byRows(l == 0 ? features : values_[l - 1].data(), rows, layer.inputs);
        simd::multiply(input.transposed(), deltas, layer.width, nullptr, &gradient[layer.weights]);
        simd::multiply({&one, 1, rows, 0, 0}, deltas, layer.width, nullptr, &gradient[layer.biases()]);
        if (l == 0) break;
        transposed_.resize(layer.inputs * layer.width);
        for (std::size_t unit = 0; unit < layer.width; ++unit) {
            for (std::size_t i = 0; i < layer.inputs; ++i) {
                transposed_[unit * layer.inputs + i] = parameters[layer.weights + i * layer.width + unit];
            }
        }
        simd::multiply(byRows(deltas, rows, layer.width), transposed_.data(), layer.inputs, nullptr,
                       values_[l - 1].data());
    }
}

}  // namespace driftlab
