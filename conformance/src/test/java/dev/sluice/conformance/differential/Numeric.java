package dev.sluice.conformance.differential;

/**
 * A numeric expression.
 *
 * @param bound no value is further from zero, which tells whether arithmetic on it may overflow
 */
record Numeric(String sql, Kind kind, double bound) {
  /** In T-SQL's order of precedence. */
  enum Kind {
    SMALLINT(Short.MAX_VALUE),
    INT(Integer.MAX_VALUE),
    BIGINT(9e18),
    DECIMAL(1e22),
    FLOAT(1e300);

    private final double safeBound;

    Kind(double safeBound) {
      this.safeBound = safeBound;
    }

    boolean holds(double bound) {
      return bound <= safeBound;
    }

    Kind with(Kind other) {
      return compareTo(other) >= 0 ? this : other;
    }
  }

  static Numeric column(String alias, AwkwardColumn column) {
    Kind kind =
        switch (column) {
          case SMALL -> Kind.SMALLINT;
          case K, N -> Kind.INT;
          case BIG -> Kind.BIGINT;
          case F, FAR_F -> Kind.FLOAT;
          default -> Kind.DECIMAL;
        };
    double bound =
        column.samples().stream().mapToDouble(Double::parseDouble).map(Math::abs).max().orElse(0);
    return new Numeric(alias + "." + column, kind, bound);
  }

  static Numeric literal(String digits) {
    double size = Math.abs(Double.parseDouble(digits));
    Kind exact = digits.contains(".") || !Kind.INT.holds(size) ? Kind.DECIMAL : Kind.INT;
    return new Numeric(
        digits.startsWith("-") ? "(" + digits + ")" : digits,
        digits.contains("e") ? Kind.FLOAT : exact,
        size);
  }

  /** The same value in the next larger type, if there is one. */
  Numeric widened() {
    return switch (kind) {
      case SMALLINT -> cast("int", Kind.INT);
      case INT -> cast("bigint", Kind.BIGINT);
      case BIGINT -> cast("decimal(20,0)", Kind.DECIMAL);
      case DECIMAL, FLOAT -> this;
    };
  }

  Numeric cast(String type, Kind target) {
    return new Numeric("CAST(" + sql + " AS " + type + ")", target, bound);
  }

  @Override
  public String toString() {
    return sql;
  }
}
