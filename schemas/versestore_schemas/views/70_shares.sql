-- Wilson's 95% interval for a share p of n independent cases.
CREATE OR REPLACE MACRO _wilson(p, n) AS {
    'share': p,
    'low': greatest((p + 1.92 / n - 1.96 * sqrt(p * (1 - p) / n + 0.96 / n / n)) / (1 + 3.84 / n), 0),
    'high': least((p + 1.92 / n + 1.96 * sqrt(p * (1 - p) / n + 0.96 / n / n)) / (1 + 3.84 / n), 1)
};

-- As many independent lines as would give the variance that is seen between the poems, and never more than there are.
-- The last factor is about the square of Student's t over the normal quantile: few poems tell the variance badly.
CREATE OR REPLACE MACRO _effective_lines(p, lines, poems, sum_of_squares) AS
CASE WHEN poems < 2 OR sum_of_squares < 1e-9 THEN lines
     ELSE least(lines, p * (1 - p) * lines * lines / sum_of_squares * (poems - 1) / poems
                       / (1 + 1.25 / (poems - 1) + 1.5 / (poems - 1) ^ 2) ^ 2) END;

-- An aggregate over one row a poem: share, low and high. The lines of one poem are alike, and the interval allows for it.
CREATE OR REPLACE MACRO share_with_interval(hits, lines) AS _wilson(
    sum(hits) / sum(lines),
    _effective_lines(
        sum(hits) / sum(lines), sum(lines)::DOUBLE, count(*),
        sum(hits ^ 2) - 2 * sum(hits) / sum(lines) * sum(hits * lines) + (sum(hits) / sum(lines)) ^ 2 * sum(lines ^ 2)
    )
);
