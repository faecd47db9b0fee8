package dev.sluice.session;

import dev.sluice.type.DataType;
import java.util.List;

/**
 * What a script takes and gives.
 *
 * @param parameterTypes inferred from where each {@code ?} stands
 * @param columns of the first statement; empty if it returns no rows
 */
public record Description(List<DataType> parameterTypes, List<ResultColumn> columns) {}
