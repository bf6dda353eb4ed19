#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/formula/algebra.h"
#include "core/formula/program.h"
#include "core/process/assumptions.h"
#include "core/process/law.h"
#include "core/process/rates.h"

namespace driftlab {

/// A potential as it was asked for: a preset's or a typed formula, and a value for each of its constants.
struct Potential {
    std::string text;
    Expression formula;
    Constants constants;

    /// `f` is a preset's name or a formula. `given` wins over a preset's values, and its unused names are
    /// dropped. A constant with no value is left out. Throws an InputError if the formula does not parse.
    static Potential read(std::string_view f, const Constants& given);
};

/// The Langevin diffusion dx = −∇f(x) dt + √2 dW, and all that follows from f alone.
class Process {
public:
    /// Throws an InputError if a constant has no value, or if f has no stationary law.
    explicit Process(Potential potential);
    explicit Process(std::string_view f, const Constants& constants = {})
        : Process(Potential::read(f, constants)) {}

    [[nodiscard]] const Potential& potential() const { return potential_; }
    [[nodiscard]] std::size_t dimension() const { return gradient_.size(); }

    /// ∂f/∂xₖ for each axis, and the same compiled.
    [[nodiscard]] const std::vector<Expression>& gradient() const { return gradient_; }
    [[nodiscard]] const Program& slope() const { return slope_; }

    [[nodiscard]] const Law& stationary() const { return stationary_; }
    [[nodiscard]] const Landscape& landscape() const { return stationary_.landscape(); }
    [[nodiscard]] const Rates& rates() const { return rates_; }
    [[nodiscard]] const Assumptions& assumptions() const { return assumptions_; }

private:
    Potential potential_;
    Expression f_;
    std::vector<Expression> gradient_;
    Program slope_;
    Law stationary_;
    Rates rates_;
    Assumptions assumptions_;
};

}  // namespace driftlab
