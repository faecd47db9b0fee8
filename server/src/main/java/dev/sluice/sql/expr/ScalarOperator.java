package dev.sluice.sql.expr;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import dev.sluice.database.Product;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;

/**
 * An operation with T-SQL's meaning, and the engine SQL that gives that meaning.
 *
 * <p>In a template, {@code $0}, {@code $1} and so on stand for the operands, each of which is
 * evaluated once however often it is named. The printer casts the result to the call's type. Users'
 * text never goes into a template: it is an operand.
 */
public final class ScalarOperator extends SqlFunction {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d+)");

  private final Function<RexCall, String> template;
  private final boolean deterministic;
  private final ImmutableMap<Product, String> sourceTemplates;

  private ScalarOperator(
      String name,
      Function<RexCall, String> template,
      boolean deterministic,
      ImmutableMap<Product, String> sourceTemplates) {
    super(name, SqlKind.OTHER_FUNCTION, null, null, null, SqlFunctionCategory.SYSTEM);
    this.template = template;
    this.deterministic = deterministic;
    this.sourceTemplates = sourceTemplates;
  }

  /** The name identifies the operator, so no two may share one. */
  public static ScalarOperator of(String name, String template) {
    return of(name, call -> template);
  }

  /** An operator whose template depends on the types or constants of the call. */
  public static ScalarOperator of(String name, Function<RexCall, String> template) {
    return new ScalarOperator(name, template, true, ImmutableMap.of());
  }

  /** An operator that gives another value each time. */
  public static ScalarOperator random(String name, String template) {
    return new ScalarOperator(name, call -> template, false, ImmutableMap.of());
  }

  /**
   * This operator, with the SQL that means exactly the same in these databases. Text operands reach
   * that SQL in a collation that compares exactly.
   */
  public ScalarOperator sentAs(String sourceTemplate, Product... products) {
    ImmutableMap.Builder<Product, String> all =
        ImmutableMap.<Product, String>builder().putAll(sourceTemplates);
    for (Product product : products) {
      all.put(product, sourceTemplate);
    }
    return new ScalarOperator(getName(), template, deterministic, all.buildOrThrow());
  }

  /** Empty where the database is not sent this operator. */
  public Optional<String> sourceTemplate(Product product) {
    return Optional.ofNullable(sourceTemplates.get(product));
  }

  public String template(RexCall call) {
    return template.apply(call);
  }

  @Override
  public boolean isDeterministic() {
    return deterministic;
  }

  /** Puts operands into a template. */
  public static String substitute(String template, List<String> operands) {
    // Matcher.replaceAll would copy each operand, which may be very long, a character at a time.
    StringBuilder sql = new StringBuilder();
    int from = 0;
    for (Matcher match = PLACEHOLDER.matcher(template); match.find(); from = match.end()) {
      sql.append(template, from, match.start())
          .append(operands.get(Integer.parseInt(match.group(1))));
    }
    return sql.append(template, from, template.length()).toString();
  }

  /** The operands that a template names, by index, as often as it names them. */
  public static Multiset<Integer> uses(String template) {
    return HashMultiset.create(
        PLACEHOLDER
            .matcher(template)
            .results()
            .map(match -> Integer.valueOf(match.group(1)))
            .toList());
  }

  /** "$first, ..." up to the call's last operand. */
  public static String operandsFrom(int first, RexCall call) {
    return IntStream.range(first, call.getOperands().size())
        .mapToObj(index -> "$" + index)
        .collect(joining(", "));
  }
}
