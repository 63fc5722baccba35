#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "throng/core/bytes.hpp"
#include "throng/db/any_table.hpp"

namespace throng {

/// A table that a compute pass names, and what it may do to it.
struct TableAccess {
  const AnyTable* table = nullptr;
  Access access = Access::read;
};

[[nodiscard]] inline TableAccess reads(const AnyTable& table) noexcept { return {&table, Access::read}; }
[[nodiscard]] inline TableAccess writes(AnyTable& table) noexcept { return {&table, Access::write}; }

namespace detail {
/// Declares a value that a compute pass takes at each run, and its name in the GLSL.
template <Described T>
struct NamedParameter {
  std::string name;
};
}  // namespace detail

/// A value that a compute pass is given each time it runs, and knows by this name.
template <Described T>
[[nodiscard]] detail::NamedParameter<T> param(std::string name) {
  static_assert(sizeof(T) % 4 == 0,
                "GLSL takes whole 32-bit words; use a 32-bit type, Bool, or a struct that is alignas(4)");
  return {std::move(name)};
}

/// GLSL that stands before a compute pass's body: functions and constants. It can use the tables' accessors.
struct Helpers {
  std::string code{};
};

/// A compute pass, described at run time. The first table is the one whose live rows it covers.
struct ComputeOptions {
  std::vector<TableAccess> tables{};
  std::vector<Schema::Member> parameters{};
  std::string helpers{};
  std::string body{};
};

namespace detail {
class ComputePass;
}

/// GLSL that runs once for each live row of a table. Once its database is gone, running it is an error.
class AnyCompute {
 public:
  explicit AnyCompute(std::unique_ptr<detail::ComputePass> pass) noexcept;
  AnyCompute(AnyCompute&&) noexcept;
  AnyCompute& operator=(AnyCompute&&) noexcept;
  ~AnyCompute();

  /// Records a run that sees every write issued before it. Takes the bytes of each parameter.
  void run_bytes(std::span<const std::span<const std::byte>> arguments);

 private:
  std::unique_ptr<detail::ComputePass> pass_;
};

/// An `AnyCompute` whose arguments are checked by their types.
template <class... Parameters>
class Compute : public AnyCompute {
 public:
  explicit Compute(AnyCompute compute) noexcept : AnyCompute(std::move(compute)) {}

  void run(const Parameters&... arguments) {
    run_bytes(std::array<std::span<const std::byte>, sizeof...(Parameters)>{bytes_of(arguments)...});
  }
  Result<> try_run(const Parameters&... arguments) {
    return detail::attempt([&] { run(arguments...); });
  }
};

namespace detail {

inline void add_option(ComputeOptions& options, TableAccess table) { options.tables.push_back(table); }
inline void add_option(ComputeOptions& options, const Helpers& helpers) { options.helpers += helpers.code; }
template <class T>
void add_option(ComputeOptions& options, const NamedParameter<T>& parameter) {
  options.parameters.push_back({parameter.name, schema_of<T>()});
}

/// `Compute<T...>`, for the `NamedParameter<T>`s among the options.
template <class Result, class... Options>
struct ComputeFor {
  using Type = Result;
};
template <class Result, class Other, class... Options>
struct ComputeFor<Result, Other, Options...> : ComputeFor<Result, Options...> {};
template <class... Earlier, class T, class... Options>
struct ComputeFor<Compute<Earlier...>, NamedParameter<T>, Options...> : ComputeFor<Compute<Earlier..., T>, Options...> {
};

}  // namespace detail
}  // namespace throng
