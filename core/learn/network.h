#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/base/random.h"
#include "core/learn/loss.h"
#include "core/simd/floats.h"

namespace driftlab {

/// A dense network with SiLU units and one output, the logit of h.
///
/// Each hidden layer is padded to the width that the vector kernels need. A padding unit has zero weights in
/// and out, so its gradient is zero and it stays out of the model.
class Network {
public:
    /// The output layer starts at zero, so that an untrained classifier says ½ and its kernel is q.
    Network(std::size_t inputs, std::span<const std::size_t> hidden, Random random);

    /// One logit for each row of `features`.
    [[nodiscard]] std::vector<float> logits(std::span<const float> features) const;

    [[nodiscard]] std::span<float> parameters() { return parameters_; }
    [[nodiscard]] std::span<const float> parameters() const { return parameters_; }

    /// How many of the parameters, from the start, belong to the first layer.
    [[nodiscard]] std::size_t firstLayerSize() const { return layers_.front().end(); }

    /// The buffers for passes through a network. One thread uses one.
    class Pass {
    public:
        explicit Pass(const Network& network);

        /// Writes the gradient of the mean `loss` over the rows. Returns the mean of (σ(logit) − label)².
        double differentiate(Loss loss, std::span<const float> features, std::span<const std::uint8_t> labels,
                             std::span<float> gradient);

    private:
        friend class Network;

        /// Rows at a time: few enough for a layer's values to stay in the cache.
        static constexpr std::size_t tile = 256;

        void forward(const float* features, std::span<float> logits, bool keepSlopes);
        void backward(const float* features, std::span<const float> logitSlopes, std::span<float> gradient);

        const Network& network_;
        std::vector<simd::AlignedFloats> values_;
        std::vector<simd::AlignedFloats> slopes_;
        simd::AlignedFloats transposed_;
        simd::AlignedFloats partialGradient_;
    };

private:
    /// Weights are `inputs` rows of `width`, at `weights` in the parameters, and the biases follow them.
    struct Layer {
        std::size_t inputs;
        std::size_t width;
        std::size_t weights;

        [[nodiscard]] std::size_t biases() const { return weights + inputs * width; }
        [[nodiscard]] std::size_t end() const { return biases() + width; }
    };

    [[nodiscard]] std::size_t outputWeights() const { return layers_.back().end(); }
    [[nodiscard]] std::size_t outputBias() const { return outputWeights() + layers_.back().width; }

    std::vector<Layer> layers_;
    simd::AlignedFloats parameters_;
};

}  // namespace driftlab
