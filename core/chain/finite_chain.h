#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/base/job.h"

namespace driftlab {

/// A Markov chain on the states 0, …, size − 1.
class FiniteChain {
public:
    /// `weights` holds the rows one after another. Each is scaled to sum to 1.
    FiniteChain(std::size_t size, std::vector<double> weights);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::span<const double> row(std::size_t from) const {
        return {&matrix_[from * size_], size_};
    }

    /// A step of this chain, and then one of `next`.
    [[nodiscard]] FiniteChain then(const FiniteChain& next) const;
    /// Where the chain goes from `from`, for a `uniform` number in (0, 1).
    [[nodiscard]] std::size_t move(std::size_t from, double uniform) const;

    /// For an irreducible chain, by the elimination of Grassmann, Taksar and Heyman. It never subtracts, so
    /// the smallest probabilities keep their digits.
    [[nodiscard]] std::vector<double> stationary(const Job& job = {}) const;
    /// 1 − |λ₂|.
    [[nodiscard]] double gap() const;
    /// The total variation between a row and `law`, averaged over rows drawn from `law`.
    [[nodiscard]] double meanDistanceFrom(std::span<const double> law) const;

private:
    std::size_t size_;
    std::vector<double> matrix_;
};

}  // namespace driftlab
