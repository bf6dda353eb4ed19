#include "core/simd/instructions.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/simd/instructions.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace driftlab::simd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Doubles = hn::ScalableTag<double>;
using Vector = hn::Vec<Doubles>;

template <Op op>
HWY_INLINE Vector apply(Vector a, Vector b) {
    const Doubles d;
    if constexpr (op == Op::Add) return hn::Add(a, b);
    if constexpr (op == Op::Subtract) return hn::Sub(a, b);
    if constexpr (op == Op::Multiply) return hn::Mul(a, b);
    if constexpr (op == Op::Divide) return hn::Div(a, b);
    if constexpr (op == Op::Sqrt) return hn::Sqrt(a);
    if constexpr (op == Op::Abs) return hn::Abs(a);
    if constexpr (op == Op::Sign)
        return hn::IfThenZeroElse(hn::Eq(a, hn::Zero(d)), hn::CopySign(hn::Set(d, 1), a));
    if constexpr (op == Op::Limit)
        return hn::IfThenElseZero(hn::Eq(a, a), hn::Min(hn::Max(a, hn::Neg(b)), b));
    if constexpr (op == Op::Exp) {
        // Highway's Exp is only defined up to 706, and subnormal results would be slow.
        const Vector edge = hn::Set(d, 706);
        const Vector inside = hn::Exp(d, hn::Min(hn::Max(a, hn::Neg(edge)), edge));
        const Vector outside = hn::IfThenZeroElse(hn::Lt(a, edge), hn::Mul(a, hn::Set(d, HUGE_VAL)));
        return hn::IfThenElse(hn::Lt(hn::Abs(a), edge), inside, outside);
    }
    if constexpr (op == Op::Tanh) {
        const Vector edge = hn::Set(d, 40);
        return hn::IfThenElse(hn::Eq(a, a), hn::Tanh(d, hn::Min(hn::Max(a, hn::Neg(edge)), edge)), a);
    }
}

template <Op op>
HWY_INLINE void executeVectors(const Instruction& instruction, double* registers, std::size_t count) {
    const Doubles d;
    const std::size_t lanes = hn::Lanes(d);
    double* target = registers + instruction.target * blockSize;
    if (instruction.b.isNumber()) {
        const Vector b = hn::Set(d, instruction.b.number);
        const double* a = registers + instruction.a.index * blockSize;
        for (std::size_t i = 0; i < count; i += lanes)
            hn::StoreU(apply<op>(hn::LoadU(d, a + i), b), d, target + i);
        return;
    }
    const double* b = registers + instruction.b.index * blockSize;
    if (instruction.a.isNumber()) {
        const Vector a = hn::Set(d, instruction.a.number);
        for (std::size_t i = 0; i < count; i += lanes)
            hn::StoreU(apply<op>(a, hn::LoadU(d, b + i)), d, target + i);
        return;
    }
    const double* a = registers + instruction.a.index * blockSize;
    for (std::size_t i = 0; i < count; i += lanes) {
        hn::StoreU(apply<op>(hn::LoadU(d, a + i), hn::LoadU(d, b + i)), d, target + i);
    }
}

void executeScalars(const Instruction& instruction, double* registers, std::size_t count) {
    const auto value = [&](const Operand& operand, std::size_t i) {
        return operand.isNumber() ? operand.number : registers[operand.index * blockSize + i];
    };
    for (std::size_t i = 0; i < count; ++i) {
        registers[instruction.target * blockSize + i] =
            calculate(instruction.op, value(instruction.a, i), value(instruction.b, i));
    }
}

}  // namespace

void executeAll(std::span<const Instruction> instructions, double* registers, std::size_t count) {
    for (const Instruction& next : instructions) {
        switch (next.a.isNumber() && next.b.isNumber() ? Op::Number : next.op) {
            case Op::Add: executeVectors<Op::Add>(next, registers, count); break;
            case Op::Subtract: executeVectors<Op::Subtract>(next, registers, count); break;
            case Op::Multiply: executeVectors<Op::Multiply>(next, registers, count); break;
            case Op::Divide: executeVectors<Op::Divide>(next, registers, count); break;
            case Op::Sqrt: executeVectors<Op::Sqrt>(next, registers, count); break;
            case Op::Abs: executeVectors<Op::Abs>(next, registers, count); break;
            case Op::Sign: executeVectors<Op::Sign>(next, registers, count); break;
            case Op::Limit: executeVectors<Op::Limit>(next, registers, count); break;
            case Op::Exp: executeVectors<Op::Exp>(next, registers, count); break;
            case Op::Tanh: executeVectors<Op::Tanh>(next, registers, count); break;
            default: executeScalars(next, registers, count);
        }
    }
}

}  // namespace driftlab::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftlab::simd {

HWY_EXPORT(executeAll);

void execute(std::span<const Instruction> instructions, double* registers, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(executeAll)(instructions, registers, count);
}

}  // namespace driftlab::simd
#endif
