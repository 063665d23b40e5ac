#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace mipfs {

/// What `mipfs check` found. It holds names, numbers and reasons, but no pixels and no path above the source.
class CheckReport {
 public:
  explicit CheckReport(std::string source_name) : source_name_(std::move(source_name)) {}

  void add_texture(std::string_view game, std::string_view format, uint64_t bytes);

  struct Fault {
    std::string source;
    std::string entry;
    std::string reason;

    auto operator<=>(const Fault&) const = default;
  };
  /// A row of problems.tsv.
  void add_problem(const Fault& fault);
  /// A texture that is listed, but failed when it was read.
  void add_unreadable(const Fault& fault);

  bool all_readable() const { return problems_.empty() && unreadable_.empty(); }

  std::string text() const;
  std::string json() const;

 private:
  struct Tally {
    uint64_t textures = 0;
    uint64_t bytes = 0;
  };
  using Tallies = std::map<std::string, Tally, std::less<>>;

  struct Cause {
    uint64_t count = 0;
    std::vector<Fault> examples;
  };
  /// By the reason with its numbers blanked.
  using Causes = std::map<std::string, Cause>;

  static void add(Causes& causes, const Fault& fault);
  static uint64_t total(const Causes& causes);

  std::string source_name_;
  Tally all_;
  Tallies games_;
  Tallies formats_;
  Causes problems_;
  Causes unreadable_;
};

}  // namespace mipfs
