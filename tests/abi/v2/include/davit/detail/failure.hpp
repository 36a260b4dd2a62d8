// The exceptions that stand for a status. It is part of davit.hpp, and nothing here is for direct
// use.
#ifndef DAVIT_DETAIL_FAILURE_HPP
#define DAVIT_DETAIL_FAILURE_HPP

#include <davit/plugin.h>

#include <exception>
#include <new>

namespace davit_detail {

// An exception that knows which status it stands for.
class failure : public std::exception {
  public:
    failure(davit_status status, const char *cause) noexcept : status_(status) {
        (void)snprintf(cause_, sizeof cause_, "%s", *cause ? cause : davit_status_name(status));
    }
    davit_status status() const noexcept {
        return status_;
    }
    const char *what() const noexcept override {
        return cause_;
    }

  private:
    davit_status status_;
    char cause_[516]; // room for any cause, and no padding
};

// NOLINTNEXTLINE(misc-definitions-in-headers): guard.hpp declares it weak
davit_status fail_with_status(davit_scope scope) noexcept {
    try {
        throw;
    } catch (const failure &error) {
        scope.table->error_set(scope, error.what());
        return error.status();
    } catch (const std::bad_alloc &error) {
        scope.table->error_set(scope, error.what());
        return DAVIT_NO_MEMORY;
    } catch (...) {
        return DAVIT_OK;
    }
}

} // namespace davit_detail

#endif
