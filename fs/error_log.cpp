#include "fs/error_log.hpp"

#include "cache/safe_text.hpp"
#include "formats/codecs/checksum.hpp"

namespace mipfs {
namespace {

constexpr size_t max_remembered = 1 << 16;

}  // namespace

int ErrorLog::report(Node node) noexcept {
  try {
    try {
      throw;
    } catch (const ChangedFileError& error) {
      log_once(error.what());
      return ESTALE;
    } catch (const std::bad_alloc&) {
      log_once("cannot read " + tree_.path(node) + ": there is not enough memory");
      return ENOMEM;
    } catch (const std::exception& error) {
      log_once("cannot read " + tree_.path(node) + ": " + error.what());
      return EIO;
    }
  } catch (const std::exception&) {
    return EIO;  // even the line could not be made
  }
}

void ErrorLog::log_once(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  if (logged_.size() == max_remembered) logged_.clear();
  if (logged_.insert(hash_of(line)).second) log_(printable(line));
}

}  // namespace mipfs
