/**
 * Who may do and see what. {@code Rights} weighs one caller's grants, {@code Guard} checks one
 * statement as it is bound, {@code StatementRules} says what each kind of statement needs, and
 * {@code Sight} is the catalog as one caller sees it.
 */
package dev.sluice.access;
