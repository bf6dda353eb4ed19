#pragma once

#include <vector>

namespace driftlab {

/// A density on the line that is linear between its nodes and 0 beyond them. Its quantiles are exact for that
/// shape, so a sampler built on them agrees with the density.
class TabulatedDensity {
public:
    /// `values` are not negative, and need not be normalised.
    TabulatedDensity(std::vector<double> nodes, std::vector<double> values);

    [[nodiscard]] double operator()(double x) const;
    [[nodiscard]] double cdf(double x) const;
    [[nodiscard]] double quantile(double probability) const;

private:
    std::vector<double> nodes_;
    std::vector<double> values_;
    std::vector<double> cumulative_;
};

}  // namespace driftlab
