#include "core/numeric/cubature.h"

#include <numeric>

namespace driftlab {

Cubature Cubature::select(std::span<const std::size_t> indices) const {
    Cubature chosen{nodes.select(indices)};
    for (const std::size_t i : indices) chosen.weights.push_back(weights[i]);
    return chosen;
}

Cubature Cubature::followedBy(const Cubature& more) const {
    Cubature all{nodes.followedBy(more.nodes), weights};
    all.weights.insert(all.weights.end(), more.weights.begin(), more.weights.end());
    return all;
}

double Cubature::integral(std::span<const double> values) const {
    return std::inner_product(weights.begin(), weights.end(), values.begin(), 0.0);
}

double Cubature::logIntegral(std::span<const double> logValues) const {
    return Quadrature{{}, weights}.logIntegral(logValues);
}

void Cubature::scale(double factor) {
    for (double& weight : weights) weight *= factor;
}

Points latinHypercube(std::size_t count, std::size_t dimension, Random& random) {
    Points points(count, dimension);
    std::vector<std::uint32_t> slices(count);
    std::iota(slices.begin(), slices.end(), 0);
    for (std::size_t k = 0; k < dimension; ++k) {
        random.shuffle(slices);
        for (std::size_t i = 0; i < count; ++i)
            points(i, k) = (slices[i] + random.uniform()) / static_cast<double>(count);
    }
    return points;
}

}  // namespace driftlab
