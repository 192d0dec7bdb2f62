// Lists the inputs of a transducer that a text may stand for. What each character
// may be typed as comes from the caller; outputs play no part.
#pragma once

#include <array>
#include <bitset>
#include <string>
#include <string_view>

#include "runtime/transducer.hpp"

namespace runtime {

// A trie of characters' bytes. Each character has spellings: the texts that may stand for it.
struct Alphabet {
  // An entry above 0 is the next row, and one below is the complement of a character's number.
  std::vector<std::array<int32_t, 256>> next{1};
  std::vector<std::vector<std::string>> spellings;
  // For the key of a text, these are the keys of the arcs that may match its start.
  std::array<std::bitset<256>, 256> arc_keys;
  std::bitset<256> silent_keys;  // Those of the characters that a text may leave out.

  void add(const std::string& character, const std::vector<std::string>& texts) {
    const uint8_t key = key_of(bytes_of(character), character.size());
    for (const std::string& text : texts) (text.empty() ? silent_keys : arc_keys[key_of(bytes_of(text), text.size())]).set(key);
    size_t row = 0;
    for (size_t i = 0; i + 1 < character.size(); ++i) {
      const uint8_t byte = character[i];
      if (!next[row][byte]) next[row][byte] = int32_t(next.size()), next.push_back({});
      row = next[row][byte];
    }
    next[row][uint8_t(character.back())] = ~int32_t(spellings.size());
    spellings.push_back(texts);
  }
};

struct Match {
  std::string word;
  size_t length;  // Of the text that it stands for, in bytes.
  float weight;
};

class Walk {
 public:
  std::vector<Match> matches;
  bool reached_end = false;  // Whether some input starts with the whole text and the tags.

  // Paths must weigh less than `ceiling`, and read `tags` after the word.
  void run(const Transducer& fst, const Alphabet& alphabet, std::string_view text, std::string_view tags,
           float ceiling, bool prefixes, size_t most) {
    fst_ = &fst, alphabet_ = &alphabet, text_ = text, tags_ = tags, ceiling_ = ceiling;
    prefixes_ = prefixes, most_ = most, tag_sum_ = Sums::of(tags);
    matches.clear(), word_.clear(), reached_end = false, steps_ = 0;
    static thread_local DeadEnds dead;
    dead_ = dead.ends, walk_ = ++dead.walks;
    visit(Transducer::kStart, {0, 0}, 0, 0);
  }

 private:
  static constexpr size_t kMaxSteps = 2000000, kMaxDepth = 2000;

  // Places from which nothing was found. A new one may push an old one out.
  struct DeadEnd {
    uint64_t walk, state;
    float weight;
  };
  struct DeadEnds {
    static constexpr int kBits = 10;
    DeadEnd ends[1 << kBits];
    uint64_t walks;
  };

  struct Place {
    uint32_t at;  // In the text, and then in the tags.
    int32_t row;  // In the alphabet.
  };

  bool read(uint8_t byte, Place& place) {
    if (place.at > text_.size() || byte == '<') {
      const size_t at = place.at++ - text_.size();
      if (place.row || at >= tags_.size() || uint8_t(tags_[at]) != byte) return false;
      reached_end |= at + 1 == tags_.size();
      return true;
    }
    const int32_t next = alphabet_->next[place.row][byte];
    if (next >= 0) return (place.row = next) > 0;
    place.row = 0;
    for (const std::string& key : alphabet_->spellings[~next]) {
      if (!key.empty() && (place.at == text_.size() || key[0] != text_[place.at])) continue;
      if (key.size() > 1 && text_.compare(place.at, key.size(), key)) continue;
      reached_end |= (place.at += uint32_t(key.size())) == text_.size() && tags_.empty();
      return true;
    }
    return false;
  }

  // Gives the keys of the arcs that are worth trying from here.
  std::bitset<256> keys_at(Place place) const {
    if (place.row || place.at >= text_.size()) return std::bitset<256>().set();
    return alphabet_->silent_keys | alphabet_->arc_keys[key_of(bytes_of(text_) + place.at, text_.size() - place.at)];
  }

  bool follow(std::string_view bytes, uint32_t target, Place place, float weight, size_t depth) {
    if (weight >= ceiling_) return false;
    for (uint8_t byte : bytes)
      if (!read(byte, place)) return false;
    const uint8_t* outline = prefixes_ || place.at >= text_.size() ? nullptr : fst_->outline(target);
    if (outline && !Sought::has_tags(outline, tag_sum_)) return false;
    const size_t before = word_.size();
    word_ += bytes;
    const bool found = visit(target, place, weight, depth + 1);
    word_.resize(before);
    return found;
  }

  bool visit(uint32_t number, Place place, float weight, size_t depth) {
    if (++steps_ > kMaxSteps || depth > kMaxDepth) return false;
    const uint64_t state = uint64_t(number) << 32 | uint64_t(place.row) << 18 | place.at;
    DeadEnd& dead = dead_[state * 0x9E3779B97F4A7C15 >> (64 - DeadEnds::kBits)];
    if (dead.walk == walk_ && dead.state == state && dead.weight <= weight) return false;
    dead = {walk_, state, weight};  // Already, so that a cycle that reads nothing ends.
    const Node node = fst_->node(number);
    const bool whole = prefixes_ ? place.at > 0 && tags_.empty() : place.at == text_.size() + tags_.size();
    bool found = whole && !place.row && weight + node.final < ceiling_ && accept(place, weight + node.final);
    const std::bitset<256> keys = keys_at(place);
    for (uint32_t i = 0; i < node.unkeyed + node.keyed; ++i) {
      if (i >= node.unkeyed && !keys[node.keys[i - node.unkeyed]]) continue;
      const auto [label, target] = fst_->arc(node, i);
      found |= follow(text_of(label.input(), label.reads()), target, place, weight + label.weight(), depth);
    }
    for (int byte = 1; node.loop && byte < 256; ++byte)
      if (const char c = char(byte); node.copies(byte)) found |= follow({&c, 1}, number, place, weight, depth);
    dead = {found ? 0 : walk_, state, weight};
    return found;
  }

  // A loop over letters of both cases has more spellings than could ever be listed.
  bool accept(Place place, float weight) {
    const std::string_view word(word_.data(), word_.size() - tags_.size());
    const size_t length = place.at - tags_.size();
    size_t rivals = 0;
    for (Match& match : matches) {
      if (match.length != length || (++rivals, match.word != word)) continue;
      match.weight = std::min(match.weight, weight);
      return true;
    }
    if (rivals >= most_) return false;
    matches.push_back({std::string(word), length, weight});
    return true;
  }

  const Transducer* fst_;
  const Alphabet* alphabet_;
  std::string_view text_, tags_;
  float ceiling_;
  bool prefixes_;
  size_t most_, steps_;
  unsigned tag_sum_;
  std::string word_;
  DeadEnd* dead_;
  uint64_t walk_;
};

}  // namespace runtime
