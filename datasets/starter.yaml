# Small tasks for trying hmm without a download. docs/benchmarks.md describes the format.

- id: starter/add-three
  family: arithmetic
  prompt: Write a Python function to return the sum of three numbers.
  public_tests:
    - assert add_three(1, 2, 3) == 6
  hidden_tests:
    - assert add_three(0, 0, 0) == 0
    - assert add_three(-4, 9, 10) == 15
    - assert add_three(7, 7, 1) == 15
  reference: |
    def add_three(a, b, c):
        return a + b + c

- id: starter/absolute-gap
  family: arithmetic
  prompt: Write a Python function to return the absolute difference between two numbers.
  public_tests:
    - assert absolute_gap(3, 10) == 7
  hidden_tests:
    - assert absolute_gap(10, 3) == 7
    - assert absolute_gap(-2, 5) == 7
    - assert absolute_gap(4, 4) == 0
  reference: |
    def absolute_gap(a, b):
        return abs(a - b)

- id: starter/rectangle-perimeter
  family: geometry
  prompt: Write a Python function to return the perimeter of a rectangle from its width and height.
  public_tests:
    - assert rectangle_perimeter(3, 5) == 16
  hidden_tests:
    - assert rectangle_perimeter(1, 1) == 4
    - assert rectangle_perimeter(10, 2) == 24
    - assert rectangle_perimeter(7, 4) == 22
  reference: |
    def rectangle_perimeter(width, height):
        return 2 * (width + height)

- id: starter/box-volume
  family: geometry
  prompt: Write a Python function to return the volume of a box from its length, width and height.
  public_tests:
    - assert box_volume(2, 3, 4) == 24
  hidden_tests:
    - assert box_volume(1, 1, 1) == 1
    - assert box_volume(5, 2, 7) == 70
    - assert box_volume(3, 0, 9) == 0
  reference: |
    def box_volume(length, width, height):
        return length * width * height

- id: starter/is-multiple-of-seven
  family: divisibility
  prompt: Write a Python function to tell whether a number is a multiple of seven.
  public_tests:
    - assert is_multiple_of_seven(21) == True
  hidden_tests:
    - assert is_multiple_of_seven(22) == False
    - assert is_multiple_of_seven(0) == True
    - assert is_multiple_of_seven(-14) == True
    - assert is_multiple_of_seven(1) == False
  reference: |
    def is_multiple_of_seven(n):
        return n % 7 == 0

- id: starter/count-factors
  family: divisibility
  prompt: Write a Python function to count the positive integers that divide a positive integer evenly.
  public_tests:
    - assert count_factors(12) == 6
  hidden_tests:
    - assert count_factors(1) == 1
    - assert count_factors(13) == 2
    - assert count_factors(36) == 9
  reference: |
    def count_factors(n):
        return sum(n % d == 0 for d in range(1, n + 1))

- id: starter/digit-total
  family: digits
  prompt: Write a Python function to add up the digits of a non-negative integer.
  public_tests:
    - assert digit_total(472) == 13
  hidden_tests:
    - assert digit_total(0) == 0
    - assert digit_total(9) == 9
    - assert digit_total(1005) == 6
  reference: |
    def digit_total(n):
        return sum(int(digit) for digit in str(n))

- id: starter/largest-digit
  family: digits
  prompt: Write a Python function to return the largest digit of a non-negative integer.
  public_tests:
    - assert largest_digit(3817) == 8
  hidden_tests:
    - assert largest_digit(0) == 0
    - assert largest_digit(42) == 4
    - assert largest_digit(1119) == 9
  reference: |
    def largest_digit(n):
        return int(max(str(n)))

- id: starter/backwards
  family: reversal
  prompt: Write a Python function to reverse a string.
  public_tests:
    - assert backwards('stone') == 'enots'
  hidden_tests:
    - assert backwards('') == ''
    - assert backwards('ab') == 'ba'
    - assert backwards('a b c') == 'c b a'
  reference: |
    def backwards(text):
        return text[::-1]

- id: starter/reverse-word-order
  family: reversal
  prompt: Write a Python function to reverse the order of the words in a sentence.
  public_tests:
    - assert reverse_word_order('we like tea') == 'tea like we'
  hidden_tests:
    - assert reverse_word_order('one') == 'one'
    - assert reverse_word_order('red green') == 'green red'
    - assert reverse_word_order('a b c d') == 'd c b a'
  reference: |
    def reverse_word_order(sentence):
        return ' '.join(reversed(sentence.split()))

- id: starter/vowel-total
  family: letter-count
  prompt: Write a Python function to count the vowels in a lowercase string.
  public_tests:
    - assert vowel_total('harbour') == 3
  hidden_tests:
    - assert vowel_total('') == 0
    - assert vowel_total('rhythm') == 0
    - assert vowel_total('queue') == 4
  reference: |
    def vowel_total(text):
        return sum(letter in 'aeiou' for letter in text)

- id: starter/capital-total
  family: letter-count
  prompt: Write a Python function to count the uppercase letters in a string.
  public_tests:
    - assert capital_total('New York') == 2
  hidden_tests:
    - assert capital_total('quiet') == 0
    - assert capital_total('ABC') == 3
    - assert capital_total('a1B2') == 1
  reference: |
    def capital_total(text):
        return sum(letter.isupper() for letter in text)

- id: starter/longest-word
  family: words
  prompt: Write a Python function to return the longest word of a sentence, the first one if several are as long.
  public_tests:
    - assert longest_word('a tiny elephant ran') == 'elephant'
  hidden_tests:
    - assert longest_word('one two') == 'one'
    - assert longest_word('go') == 'go'
    - assert longest_word('we walked home') == 'walked'
  reference: |
    def longest_word(sentence):
        return max(sentence.split(), key=len)

- id: starter/initials
  family: words
  prompt: Write a Python function to join the first letters of the words of a name, in uppercase.
  public_tests:
    - assert initials('north sea wind') == 'NSW'
  hidden_tests:
    - assert initials('owl') == 'O'
    - assert initials('Blue Moon') == 'BM'
    - assert initials('a b c d') == 'ABCD'
  reference: |
    def initials(name):
        return ''.join(word[0].upper() for word in name.split())

- id: starter/dashes-for-spaces
  family: replacement
  prompt: Write a Python function to replace every space in a string with a dash.
  public_tests:
    - assert dashes_for_spaces('to and fro') == 'to-and-fro'
  hidden_tests:
    - assert dashes_for_spaces('none') == 'none'
    - assert dashes_for_spaces(' a ') == '-a-'
    - assert dashes_for_spaces('') == ''
  reference: |
    def dashes_for_spaces(text):
        return text.replace(' ', '-')

- id: starter/without-digits
  family: replacement
  prompt: Write a Python function to remove all digits from a string.
  public_tests:
    - assert without_digits('r2d2') == 'rd'
  hidden_tests:
    - assert without_digits('123') == ''
    - assert without_digits('plain') == 'plain'
    - assert without_digits('4 by 4') == ' by '
  reference: |
    def without_digits(text):
        return ''.join(char for char in text if not char.isdigit())

- id: starter/keep-positive
  family: filter
  prompt: Write a Python function to return the numbers in a list that are greater than zero.
  public_tests:
    - assert keep_positive([3, -1, 0, 8]) == [3, 8]
  hidden_tests:
    - assert keep_positive([]) == []
    - assert keep_positive([-5, -6]) == []
    - assert keep_positive([2, 2, 1]) == [2, 2, 1]
  reference: |
    def keep_positive(numbers):
        return [n for n in numbers if n > 0]

- id: starter/keep-long
  family: filter
  prompt: Write a Python function to return the words in a list that have more than n letters.
  public_tests:
    - assert keep_long(['ox', 'horse', 'cat'], 3) == ['horse']
  hidden_tests:
    - assert keep_long([], 1) == []
    - assert keep_long(['a', 'bb'], 0) == ['a', 'bb']
    - assert keep_long(['four', 'seven'], 4) == ['seven']
  reference: |
    def keep_long(words, n):
        return [word for word in words if len(word) > n]

- id: starter/double-each
  family: map
  prompt: Write a Python function to double every number in a list.
  public_tests:
    - assert double_each([1, 4, 6]) == [2, 8, 12]
  hidden_tests:
    - assert double_each([]) == []
    - assert double_each([-3, 0]) == [-6, 0]
    - assert double_each([10]) == [20]
  reference: |
    def double_each(numbers):
        return [2 * n for n in numbers]

- id: starter/word-lengths
  family: map
  prompt: Write a Python function to return the length of each string in a list.
  public_tests:
    - assert word_lengths(['sun', 'cloud']) == [3, 5]
  hidden_tests:
    - assert word_lengths([]) == []
    - assert word_lengths(['']) == [0]
    - assert word_lengths(['a', 'bb', 'a']) == [1, 2, 1]
  reference: |
    def word_lengths(words):
        return [len(word) for word in words]

- id: starter/product-of
  family: fold
  prompt: Write a Python function to multiply all the numbers in a non-empty list.
  public_tests:
    - assert product_of([2, 3, 5]) == 30
  hidden_tests:
    - assert product_of([7]) == 7
    - assert product_of([4, 0, 2]) == 0
    - assert product_of([-1, 6]) == -6
  reference: |
    import math

    def product_of(numbers):
        return math.prod(numbers)

- id: starter/odd-total
  family: fold
  prompt: Write a Python function to add up the odd numbers in a list.
  public_tests:
    - assert odd_total([1, 2, 3, 4, 5]) == 9
  hidden_tests:
    - assert odd_total([]) == 0
    - assert odd_total([2, 4]) == 0
    - assert odd_total([-3, 7, 8]) == 4
  reference: |
    def odd_total(numbers):
        return sum(n for n in numbers if n % 2)

- id: starter/spread
  family: extremes
  prompt: Write a Python function to return the difference between the largest and the smallest number in a list.
  public_tests:
    - assert spread([4, 9, 1]) == 8
  hidden_tests:
    - assert spread([5]) == 0
    - assert spread([-2, 8, 3]) == 10
    - assert spread([6, 6, 7]) == 1
  reference: |
    def spread(numbers):
        return max(numbers) - min(numbers)

- id: starter/runner-up
  family: extremes
  prompt: Write a Python function to return the second largest distinct number in a list.
  public_tests:
    - assert runner_up([4, 9, 1, 7]) == 7
  hidden_tests:
    - assert runner_up([1, 2]) == 1
    - assert runner_up([5, 5, 3]) == 3
    - assert runner_up([-1, -8, -4]) == -4
  reference: |
    def runner_up(numbers):
        return sorted(set(numbers))[-2]

- id: starter/has-repeat
  family: duplicates
  prompt: Write a Python function to tell whether any item occurs more than once in a list.
  public_tests:
    - assert has_repeat([1, 2, 1]) == True
  hidden_tests:
    - assert has_repeat([1, 2, 3]) == False
    - assert has_repeat([]) == False
    - assert has_repeat(['a', 'a']) == True
  reference: |
    def has_repeat(items):
        return len(set(items)) < len(items)

- id: starter/first-occurrences
  family: duplicates
  prompt: Write a Python function to remove repeated items from a list, keeping the order in which they first occur.
  public_tests:
    - assert first_occurrences([3, 1, 3, 2, 1]) == [3, 1, 2]
  hidden_tests:
    - assert first_occurrences([]) == []
    - assert first_occurrences([5, 5, 5]) == [5]
    - assert first_occurrences([9, 8, 7]) == [9, 8, 7]
  reference: |
    def first_occurrences(items):
        return list(dict.fromkeys(items))

- id: starter/swap-keys-and-values
  family: dictionaries
  prompt: Write a Python function to swap the keys and the values of a dictionary.
  public_tests:
    - "assert swap_keys_and_values({'a': 1, 'b': 2}) == {1: 'a', 2: 'b'}"
  hidden_tests:
    - assert swap_keys_and_values({}) == {}
    - "assert swap_keys_and_values({1: 'x'}) == {'x': 1}"
    - "assert swap_keys_and_values({'up': 'down', 'in': 'out'}) == {'down': 'up', 'out': 'in'}"
  reference: |
    def swap_keys_and_values(table):
        return {value: key for key, value in table.items()}

- id: starter/tally
  family: dictionaries
  prompt: Write a Python function to return a dictionary that gives how often each item occurs in a list.
  public_tests:
    - "assert tally(['x', 'y', 'x']) == {'x': 2, 'y': 1}"
  hidden_tests:
    - assert tally([]) == {}
    - "assert tally([1, 1, 1]) == {1: 3}"
    - "assert tally([2, 3]) == {2: 1, 3: 1}"
  reference: |
    def tally(items):
        return {item: items.count(item) for item in items}

- id: starter/running-totals
  family: sequences
  prompt: Write a Python function to return the running totals of a list of numbers.
  public_tests:
    - assert running_totals([1, 2, 3]) == [1, 3, 6]
  hidden_tests:
    - assert running_totals([]) == []
    - assert running_totals([5]) == [5]
    - assert running_totals([4, -4, 2]) == [4, 0, 2]
  reference: |
    def running_totals(numbers):
        return [sum(numbers[: i + 1]) for i in range(len(numbers))]

- id: starter/countdown
  family: sequences
  prompt: Write a Python function to return a list of the integers from n down to 1.
  public_tests:
    - assert countdown(4) == [4, 3, 2, 1]
  hidden_tests:
    - assert countdown(1) == [1]
    - assert countdown(0) == []
    - assert countdown(6) == [6, 5, 4, 3, 2, 1]
  reference: |
    def countdown(n):
        return list(range(n, 0, -1))
