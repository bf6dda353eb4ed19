#include "core/chain/finite_chain.h"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace driftlab {
namespace {

using Square = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<const Square> asMatrix(const FiniteChain& chain) {
    const auto size = static_cast<Eigen::Index>(chain.size());
    return {chain.row(0).data(), size, size};
}

}  // namespace

FiniteChain::FiniteChain(std::size_t size, std::vector<double> weights)
    : size_(size), matrix_(std::move(weights)) {
    for (std::size_t from = 0; from < size; ++from) {
        const std::span<double> entries = std::span(matrix_).subspan(from * size, size);
        const double total = std::accumulate(entries.begin(), entries.end(), 0.0);
        for (double& entry : entries) entry /= total;
    }
}

FiniteChain FiniteChain::then(const FiniteChain& next) const {
    const Square product = asMatrix(*this) * asMatrix(next);
    return {size_, {product.data(), product.data() + product.size()}};
}

std::size_t FiniteChain::move(std::size_t from, double uniform) const {
    std::size_t to = 0;
    for (double below = row(from)[0]; below < uniform && to + 1 < size_;) below += row(from)[++to];
    return to;
}

std::vector<double> FiniteChain::stationary(const Job& job) const {
    Square p = asMatrix(*this);
    for (Eigen::Index k = p.rows() - 1; k > 0; --k) {
        job.throwIfCancelled();
        p.col(k).head(k) /= p.row(k).head(k).sum();
        for (Eigen::Index i = 0; i < k; ++i) p.row(i).head(k) += p(i, k) * p.row(k).head(k);
    }
    Eigen::VectorXd law = Eigen::VectorXd::Ones(p.rows());
    for (Eigen::Index k = 1; k < p.rows(); ++k) {
        law[k] = law.head(k).dot(p.col(k).head(k));
        law.head(k + 1) /= law.head(k + 1).sum();
    }
    return {law.begin(), law.end()};
}

double FiniteChain::gap() const {
    if (size_ < 2) return 1;
    const Eigen::EigenSolver<Eigen::MatrixXd> solver(asMatrix(*this), false);
    Eigen::VectorXd moduli = solver.eigenvalues().cwiseAbs();
    std::sort(moduli.begin(), moduli.end(), std::greater<>());
    return std::max(0.0, 1 - moduli[1]);
}

double FiniteChain::meanDistanceFrom(std::span<const double> law) const {
    double sum = 0;
    for (std::size_t from = 0; from < size_; ++from) {
        for (std::size_t to = 0; to < size_; ++to) sum += law[from] * std::abs(row(from)[to] - law[to]) / 2;
    }
    return sum;
}

}  // namespace driftlab
