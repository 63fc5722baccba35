#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <gtest/gtest.h>

#include "throng/db/database.hpp"

#include "soak/dice.hpp"

namespace soak {

struct Account {
  std::uint32_t number = 0;
  std::uint32_t savings = 0;
  throng::RowRun incomes;
};
THRONG_FIELDS(Account, number, savings, incomes);

/// The tables' part: accounts own runs of incomes, which a compute pass adds up each frame and requests read back.
class Bank {
 public:
  explicit Bank(throng::Context& gpu) : db_(gpu), reader_(gpu) { accounts_.own_runs(&Account::incomes, incomes_); }

  void frame(std::size_t size) {
    ++frame_;
    if (!clients_.empty()) accounts_.remove(dice_.draw(clients_).row);
    while (clients_.size() > size) accounts_.remove(dice_.draw(clients_).row);
    while (clients_.size() < size) open();
    if (size == 0) return;
    Client& renamed = clients_[dice_.below(size)];
    accounts_.patch(renamed.row, &Account::number, renamed.number = ++numbers_);
    pay_.run();
    ask(clients_[dice_.below(size)]);
  }

  void check() {
    accounts_.pull();
    ASSERT_EQ(accounts_.size(), clients_.size());
    std::size_t incomes = 0;
    for (const Client& client : clients_) {
      ASSERT_EQ(numbers_of(accounts_.get(client.row)), expected(client));
      incomes += accounts_.get(client.row).incomes.count;
    }
    ASSERT_EQ(incomes_.size(), incomes);
  }

  std::uint64_t answers_checked = 0;

 private:
  using Numbers = std::array<std::uint32_t, 2>;

  struct Client {
    throng::Row row;
    std::uint32_t number;
    std::uint32_t income;
    std::uint32_t first_frame;
  };
  struct Question {
    Numbers expected{};
    Account answer;
  };

  static Numbers numbers_of(const Account& account) { return {account.number, account.savings}; }
  [[nodiscard]] Numbers expected(const Client& client) const {
    return {client.number, client.income * (frame_ + 1 - client.first_frame)};
  }

  void open() {
    std::vector<std::uint32_t> incomes(1 + dice_.below(5));
    Client client{.number = ++numbers_, .first_frame = frame_};
    for (std::uint32_t& income : incomes) client.income += income = dice_.below(100);
    client.row = accounts_.add({client.number, 0, incomes_.add_run(incomes)});
    clients_.push_back(client);
  }

  /// An answer that was dropped keeps the number zero.
  void ask(const Client& client) {
    Question& question = questions_[frame_ % questions_.size()];
    if (question.answer.number != 0) {
      ASSERT_EQ(numbers_of(question.answer), question.expected);
      ++answers_checked;
    }
    question = {expected(client)};
    reader_.request(accounts_, client.row, &question.answer);
  }

  throng::Database db_;
  throng::Table<Account>& accounts_ = db_.table<Account>("accounts", {.page_rows = 64});
  throng::Table<std::uint32_t>& incomes_ = db_.table<std::uint32_t>("incomes", {.page_rows = 64});
  throng::Compute<> pay_ = db_.compute(
      accounts_,
      "for (uint i = 0u; i < row.incomes.count; ++i) row.savings += incomes_get(incomes_row_at(row.incomes, i));",
      throng::reads(incomes_));
  std::array<Question, 16> questions_;  // More than can be in flight.
  throng::Reader reader_;
  std::vector<Client> clients_;
  Dice dice_;
  std::uint32_t frame_ = 0;
  std::uint32_t numbers_ = 0;
};

}  // namespace soak
