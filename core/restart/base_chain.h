#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/chain/finite_chain.h"
#include "core/chain/structure.h"
#include "core/experiment/settings.h"
#include "core/learn/learned_kernel.h"
#include "core/process/process.h"

namespace driftlab {

/// The chain A that is to be restarted, and all that does not depend on u or ε.
struct BaseChain {
    FiniteChain chain;
    std::vector<double> places{};  ///< Of the states: x, or 1, 2, 3, ….
    std::vector<double> edges{};   ///< Of their cells, where the states stand for a line.
    Points layout{};               ///< For drawing a finite chain as a graph.
    Structure structure{};
    Masses stationary{};           ///< If there are several, one that has mass in every closed class.
    bool reversible = false;       ///< Whether πᵢAᵢⱼ = πⱼAⱼᵢ to 1e-8.
    std::vector<double> moduli{};  ///< Of the eigenvalues, descending.
    double gap = 0;                ///< γ = 1 − |λ₂|.

    /// The preset or the matrix that the settings name.
    static BaseChain finite(const Settings& settings, const Job& job = {});
    static BaseChain finite(FiniteChain chain, const Job& job = {});
    /// The η-kernel, on cells. Its gap is the process's own.
    static BaseChain ofDiffusion(const Process& process, double eta, const Job& job = {});
    static BaseChain ofKernel(const LearnedKernel& kernel, const Job& job = {});

    [[nodiscard]] bool isOnLine() const { return !edges.empty(); }
    /// The state whose cell holds x, or the first of a finite chain.
    [[nodiscard]] std::size_t startAt(double x) const;
    /// π: where `u` ends up, on average, if it is never restarted.
    [[nodiscard]] Masses limitOf(const Masses& u, const Job& job = {}) const;

    /// u from its setting: `uniform`, `stationary`, `start`, a list of probabilities, or on the line an
    /// unnormalised density in x. Throws an InputError.
    [[nodiscard]] Masses restartLaw(std::string_view text, std::size_t start) const;
};

}  // namespace driftlab
