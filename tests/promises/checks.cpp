#include "tests/promises/checks.hpp"

#include "fs/tree.hpp"

namespace mipfs::testing {
namespace {

void add_files(Files& files, const Tree& tree, Node folder) {
  tree.list(folder, 0, [&](std::string_view /*name*/, Node node, uint64_t /*resume*/) {
    if (tree.attributes(node).is_folder) {
      add_files(files, tree, node);
    } else {
      files[tree.path(node)] = read_all(*tree.open(node));
    }
    return true;
  });
}

}  // namespace

Files right_tree(const fs::path& source) {
  const Install install(source, {});
  Files files;
  add_files(files, Tree(install, {}), {});
  return files;
}

::testing::AssertionResult shows(const fs::path& folder, const Files& tree) {
  const Words paths = files_below(folder);
  for (const std::string& path : paths) {
    const auto right = tree.find(path);
    if (right == tree.end()) return ::testing::AssertionFailure() << path << " should not be there";
    if (read_file(folder / path) != right->second) return ::testing::AssertionFailure() << path << " differs";
  }
  if (paths.size() == tree.size()) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << "there are " << paths.size() << " files of " << tree.size();
}

int try_read(const fs::path& path, ByteVector& bytes) {
  try {
    bytes = read_file(path);
    return 0;
  } catch (const std::system_error& error) {
    return error.code().value();
  }
}

std::string read_text(const fs::path& path) { return std::string(as_text(read_file(path))); }

Words split(std::string_view text, char separator) {
  Words parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(text.size(), parts.back().size() + 1));
  }
  return parts;
}

Words bound_by_permissions() {
  if (geteuid() != 0) return {};
  return {"setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"};
}

}  // namespace mipfs::testing
