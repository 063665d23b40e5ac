#include "cli/check_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "cache/safe_text.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"

namespace mipfs {
namespace {

constexpr size_t max_examples = 3;

/// "encoding N is unknown". A word such as BC7 stays, and a hexadecimal value does not.
std::string without_numbers(std::string_view reason) {
  constexpr std::string_view word_characters =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_-";
  std::string blanked;
  while (!reason.empty()) {
    const std::string_view word =
        reason.substr(0, std::max<size_t>(1, reason.find_first_not_of(word_characters)));
    const bool is_hex =
        word.size() >= 8 && word.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
    blanked += is_hex || (word[0] >= '0' && word[0] <= '9') ? "N" : word;
    reason.remove_prefix(word.size());
  }
  return blanked;
}

}  // namespace

void CheckReport::add_texture(std::string_view game, std::string_view format, uint64_t bytes) {
  for (Tally* tally : {&all_, &games_[printable(game)], &formats_[std::string(format)]}) {
    ++tally->textures;
    tally->bytes += bytes;
  }
}

void CheckReport::add_problem(const Fault& fault) { add(problems_, fault); }
void CheckReport::add_unreadable(const Fault& fault) { add(unreadable_, fault); }

void CheckReport::add(Causes& causes, const Fault& fault) {
  const Fault safe{printable(fault.source), printable(fault.entry), printable(fault.reason)};
  Cause& cause = causes[without_numbers(safe.reason)];
  ++cause.count;
  // The first by name, so that the order in which threads finish does not show.
  cause.examples.insert(std::ranges::upper_bound(cause.examples, safe), safe);
  if (cause.examples.size() > max_examples) cause.examples.pop_back();
}

uint64_t CheckReport::total(const Causes& causes) {
  uint64_t sum = 0;
  for (const auto& [reason, cause] : causes) sum += cause.count;
  return sum;
}

std::string CheckReport::text() const {
  std::string out =
      fmt::format("mipfs {} checked {}\n{} ({}), {} unreadable, {}\n", version(), printable(source_name_),
                  counted(all_.textures, "texture"), size_text(all_.bytes), total(unreadable_),
                  counted(total(problems_), "problem"));
  for (const auto& [title, tallies] : {std::pair("By game", &games_), std::pair("By format", &formats_)}) {
    if (!tallies->empty()) out += fmt::format("\n{}\n", title);
    for (const auto& [name, tally] : *tallies) {
      out += fmt::format("{:9}  {:>10}  {}\n", tally.textures, size_text(tally.bytes), name);
    }
  }
  for (const auto& [title, causes] :
       {std::pair("Unreadable", &unreadable_), std::pair("Problems", &problems_)}) {
    if (!causes->empty()) out += fmt::format("\n{}\n", title);
    for (const auto& [reason, cause] : *causes) {
      out += fmt::format("{:9}  {}\n", cause.count, reason);
      for (const Fault& fault : cause.examples) {
        out += fmt::format("{:13}{}{}{}", "", fault.source, fault.entry.empty() ? "" : ": ", fault.entry);
        out += fault.reason == reason ? "\n" : ": " + fault.reason + "\n";
      }
    }
  }
  return out;
}

std::string CheckReport::json() const {
  using Json = nlohmann::ordered_json;
  const auto by_name = [](const Tallies& tallies) {
    Json object = Json::object();
    for (const auto& [name, tally] : tallies)
      object[name] = {{"textures", tally.textures}, {"bytes", tally.bytes}};
    return object;
  };
  const auto by_cause = [](const Causes& causes) {
    Json list = Json::array();
    for (const auto& [reason, cause] : causes) {
      Json examples = Json::array();
      for (const Fault& fault : cause.examples) {
        examples.push_back({{"source", fault.source}, {"entry", fault.entry}, {"reason", fault.reason}});
      }
      list.push_back({{"cause", reason}, {"count", cause.count}, {"examples", examples}});
    }
    return list;
  };
  const Json report{{"version", version()},
                    {"source", printable(source_name_)},
                    {"textures", all_.textures},
                    {"bytes", all_.bytes},
                    {"unreadable", total(unreadable_)},
                    {"problems", total(problems_)},
                    {"by_game", by_name(games_)},
                    {"by_format", by_name(formats_)},
                    {"unreadable_by_cause", by_cause(unreadable_)},
                    {"problems_by_cause", by_cause(problems_)}};
  return report.dump(2) + "\n";
}

}  // namespace mipfs
