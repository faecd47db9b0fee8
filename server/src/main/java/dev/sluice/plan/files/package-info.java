/** Works out from a plan which columns and rows it needs of each table of files. */
package dev.sluice.plan.files;
