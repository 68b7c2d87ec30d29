import random

import phonenumbers
import pytest

from gleanery.profiles import phones


@pytest.mark.parametrize("region", ["US", "CA"])
def test_north_american_numbers_are_read_as_by_the_library(region):
    chance = random.Random(1)
    for area in range(200, 1000):
        printed = f"{chance.choice(['', '1-', '+1 '])}{area}-{chance.randrange(1000):03}-{chance.randrange(10_000):04}"
        number, wanted = phonenumbers.parse(printed, region), None
        if phonenumbers.is_valid_number(number):
            is_mobile = phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.MOBILE
            wanted = (f"+1{number.national_number}", is_mobile)
        assert phones.parse(printed, region) == wanted
