#include "formats/burnout/names.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <optional>

#include "formats/core/text.hpp"

namespace mipfs::burnout {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr size_t longest_name = 1024;

/// `opening` runs from the space before the attribute to its first quotation mark.
std::string_view attribute(std::string_view element, std::string_view opening) {
  const size_t start = element.find(opening);
  if (start == npos) return {};
  const std::string_view rest = element.substr(start + opening.size());
  return rest.substr(0, rest.find('"'));
}

std::optional<uint64_t> number(std::string_view text, int base) {
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

/// The ASCII character that `&entity;` stands for.
std::optional<char> character_of(std::string_view entity) {
  constexpr auto named = std::to_array<std::pair<std::string_view, char>>(
      {{"amp", '&'}, {"lt", '<'}, {"gt", '>'}, {"quot", '"'}, {"apos", '\''}});
  for (const auto& [name, character] : named) {
    if (entity == name) return character;
  }
  if (!entity.starts_with('#')) return std::nullopt;
  const auto code = entity.starts_with("#x") ? number(entity.substr(2), 16) : number(entity.substr(1), 10);
  return code && *code < 128 ? std::optional(static_cast<char>(*code)) : std::nullopt;
}

std::string unescape(std::string_view text) {
  constexpr size_t longest_entity = 8;
  std::string plain;
  while (!text.empty()) {
    const size_t end = text.starts_with('&') ? text.substr(0, longest_entity).find(';') : npos;
    const auto character = end == npos ? std::nullopt : character_of(text.substr(1, end - 1));
    plain += character.value_or(text.front());
    text.remove_prefix(character ? end + 1 : 1);
  }
  return plain;
}

}  // namespace

NameTable::NameTable(std::string_view xml) {
  constexpr std::string_view opening = "<Resource ";
  for (size_t start = xml.find(opening); start != npos;) {
    const size_t next = xml.find(opening, start + 1);
    const std::string_view element = xml.substr(start, next - start);
    if (const auto id = number(attribute(element, " id=\""), 16)) {
      names_.emplace(*id, attribute(element, " name=\"").substr(0, longest_name));
    }
    start = next;
  }
}

std::string NameTable::file_name(uint64_t id) const {
  const auto found = names_.find(id);
  const std::string full = found == names_.end() ? "" : unescape(found->second);
  std::string_view name = file_name_of(full);
  name = name.substr(0, name.find(".TextureConfig2d?ID="));
  return name.empty() ? id_text(id) : std::string(name);
}

std::string id_text(uint64_t id) { return fmt::format("{:0{}x}", id, id > UINT32_MAX ? 16 : 8); }

}  // namespace mipfs::burnout
