#pragma once

#include <vector>

#include "core/plane/plane.h"
#include "core/process/rates.h"

namespace driftlab {

/// The slowest eigenpairs of the symmetrised generator on the plane, by subspace iteration with a Chebyshev
/// filter.
class PlaneModes {
public:
    explicit PlaneModes(const Plane& plane);

    [[nodiscard]] const PlaneGrid& grid() const { return grid_; }
    [[nodiscard]] const Rates& slowest() const { return slowest_; }
    /// From λ₀ = 0, and ψₖ at the grid's nodes, with ∫ ψₖ² = 1.
    [[nodiscard]] const std::vector<double>& rates() const { return rates_; }
    [[nodiscard]] const std::vector<std::vector<double>>& functions() const { return functions_; }

    /// Whether the modes that are left out have died by the time t, for a start at that height.
    [[nodiscard]] bool suffice(double t, double height) const {
        return height < 10 && t * rates_.back() > 12 + height / 2;
    }

private:
    PlaneGrid grid_;
    std::vector<double> rates_;
    std::vector<std::vector<double>> functions_;
    Rates slowest_;
};

}  // namespace driftlab
