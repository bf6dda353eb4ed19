#include "core/learn/learner.h"

#include <fmt/core.h>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/learn/gaussian_learner.h"
#include "core/learn/network_learner.h"

namespace driftlab {

std::unique_ptr<Learner> Learner::make(const Task& task, const TrainingOptions& options) {
    if (options.model == Model::Gaussian) return gaussianLearner(task, options.loss);
    return networkLearner(task, options);
}

void requireAffordable(const TrainingOptions& options, std::size_t pairs) {
    const double operations = options.model == Model::Network ? networkOperations(options, pairs) : 0;
    if (operations > limits::trainingOperations) {
        throw InputError("epochs",
                         fmt::format("Training would take {} operations, and the limit is {}. Use fewer "
                                     "epochs, fewer samples or a smaller network.",
                                     roundedText(operations, 2), roundedText(limits::trainingOperations)));
    }
}

}  // namespace driftlab
