#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/base/interval.h"
#include "core/formula/program.h"
#include "core/numeric/mesh.h"
#include "core/process/survey.h"

namespace driftlab {

/// An energy on the line whose exponential e^(−energy) has a finite integral: where its mass lies, whatever
/// its scale and offset, and where its wells and kinks are. Heights are measured from its lowest point.
class Landscape {
public:
    /// A potential f must be finite wherever there is mass. −log q may be infinite, and may jump.
    enum class Of { Potential, Contrast };

    /// Throws an InputError, for `f` or `q`, if the energy is undefined or has no such integral.
    Landscape(const Expression& energy, Of kind);

    [[nodiscard]] double height(double x) const { return energy_(x) - lowest(); }
    [[nodiscard]] std::vector<double> heights(std::span<const double> xs) const;

    [[nodiscard]] double minimiser() const { return survey_.xs[survey_.lowest]; }
    /// The energy at the minimiser, as the formula gives it.
    [[nodiscard]] double minimum() const { return lowest() + offset_; }
    /// The error that rounding leaves in a height within `interval`, where the energy changes by `rise`.
    [[nodiscard]] double roundingError(Interval interval, double rise) const;

    /// The interval outside which the mass is about e^(−depth).
    [[nodiscard]] Interval reach(double depth) const;

    /// Ascending places that show every feature found, out to ±1e30.
    [[nodiscard]] const std::vector<double>& samples() const { return survey_.xs; }
    /// Where some derivative jumps.
    [[nodiscard]] const std::vector<double>& kinks() const { return kinks_; }

    /// A mesh on which e^(−height) is a polynomial to about 1e-9, with an edge at each kink.
    [[nodiscard]] Mesh massMesh() const;
    /// A mesh out to `depth` that resolves the height itself, on top of barriers too.
    [[nodiscard]] Mesh heightMesh(double depth) const;

private:
    [[nodiscard]] double lowest() const { return survey_.values[survey_.lowest]; }
    void requireFiniteMass() const;
    void requireDefined() const;
    [[nodiscard]] Mesh mesh(Interval range, const std::function<bool(Interval)>& isFineEnough) const;
    [[nodiscard]] bool resolvesMass(Interval interval, double widest) const;
    [[nodiscard]] std::pair<std::size_t, std::size_t> samplesWithin(Interval interval) const;
    [[noreturn]] void fail(const std::string& ofPotential, const std::string& ofContrast) const;

    Of kind_;
    double offset_;
    Program energy_;
    Survey survey_;
    std::vector<double> kinks_;
};

}  // namespace driftlab
