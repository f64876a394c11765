# Tasks by their number in ClassEval (Du et al. 2023).
left_out:
  # These need other packages.
  - 28
  - 30
  - 34
  - 38
  - 44
  - 45
  - 51
  - 52
  - 57
  - 59
  - 69
  - 93
  # This needs DNS.
  - 48
  # The date, the user or chance decides.
  - 17
  - 50
  - 58

# Methods whose docstring example is not Python, or is one that the reference fails. check.py leaves these out.
wrong_examples:
  0: [get_jwt_user]
  1: [calculate_annulus_area]
  2: [parse_arguments, get_argument, add_argument, _convert_type]
  4: [add_student, add_course_score, get_gpa, get_all_students_with_fail_course, get_top_student]
  5: [interpret, display]
  8: [transfer]
  11: [check]
  12: [create_deck, calculate_hand_value, check_winner]
  14: [search_books]
  16: [apply_operator]
  18: [__setitem__, __delitem__, __iter__]
  20: [add_user]
  22: [get_all_major, get_most_popular_class_in_major]
  25: [load_cookies]
  26: [read_csv, process_csv_data]
  27: [add_currency_rate, update_currency_rate]
  35: [move, get_possible_moves]
  36: [send_to]
  40: [condition_judge, calculate_calorie_intake]
  41: [check_winner, _check_five_in_a_row]
  53: [find_longest_word]
  54: [create_board, is_valid_move, has_path, remove_icons, is_game_over]
  56: [update]
  60: [search_tickets_by_customer]
  62: [construct_stop_word_list, remove_stop_words, process]
  63: [process_data, calculate_word_frequency, process]
  71: [move]
  72: [generate_email_pattern, generate_phone_number_pattern]
  74: [del_white_list, recv, send, show]
  75: [add_item, remove_item, view_items]
  76: [add_user, sign_in, check_sign_in, all_signed_in]
  77: [move, reset, eat_food]
  78: [count_words, process_text_file]
  79: [insert, update, delete, select_female_under_age, select_by_age_range]
  84: [read_file_as_json, read_file, process_file]
  85: [get_target_temperature, set_target_temperature, set_mode]
  86: [make_move, check_winner, is_board_full]
  87:
    [
      get_current_time,
      get_current_date,
      add_seconds,
      string_to_datetime,
      datetime_to_string,
      get_minutes,
      get_format_time,
    ]
  88: [factorial, taylor, sin, tan]
  89: [answer, evaluate_expression]
  92: [search_user_by_username, validate_user_login]
  95: [add_product, update_product_quantity, get_product_quantity, create_order, change_order_status, track_order]
  97: [is_valid_input]
  98: [read_xml, write_xml, process_xml_data, find_element]
