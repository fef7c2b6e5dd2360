#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <optional>
#include <type_traits>

#include "headwater/context.hpp"

namespace headwater::python {

namespace py = pybind11;

/// Does `work` on a thread of its own, so `work` must touch no Python object. `job` is a `headwater._control.Job`.
///
/// Meanwhile the calling thread waits without the GIL. It runs the job's callbacks, and looks out for signals and for
/// its cancellation. Whatever Python raises stops the work, and is thrown once the work has ended.
void attend(const py::object& job, const std::function<void(const Context&)>& work);

/// The same for work with a result.
template <typename Work> auto result_of(const py::object& job, const Work& work) {
    std::optional<std::invoke_result_t<Work, const Context&>> result;
    attend(job, [&](const Context& context) { result.emplace(work(context)); });
    return std::move(result).value(); // NOLINT(bugprone-unchecked-optional-access): otherwise `attend` throws.
}

/// A message may quote a file or a path that is not UTF-8.
[[nodiscard]] py::str text_of(std::string_view bytes);

} // namespace headwater::python
