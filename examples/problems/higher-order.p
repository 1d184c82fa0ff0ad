% Cantor: no function maps a set onto its power set.

thf(cantor, conjecture,
    ~ ?[F: $i > $i > $o]: ![S: $i > $o]: ?[X: $i]: ((F @ X) = S)).
