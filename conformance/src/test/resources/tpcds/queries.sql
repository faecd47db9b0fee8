-- Reports in the manner of TPC-DS, written for this suite. Each orders its rows completely.
-- DuckDB runs the same text, unless a form of its own follows.

-- Query: profit rolled up by year, category and class
SELECT d_year, i_category, i_class, GROUPING(d_year) + GROUPING(i_category) + GROUPING(i_class) AS depth,
       SUM(ss_net_profit) AS profit, COUNT(*) AS lines
FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk JOIN item ON i_item_sk = ss_item_sk
WHERE i_category IN ('Books', 'Shoes')
GROUP BY ROLLUP (d_year, i_category, i_class)
ORDER BY depth DESC, d_year, i_category, i_class

-- Query: a cube of buyers
SELECT cd_gender, cd_marital_status, GROUPING(cd_gender) AS any_gender, GROUPING(cd_marital_status) AS any_status,
       AVG(cs_net_paid) AS mean_paid, COUNT(DISTINCT cs_bill_customer_sk) AS buyers
FROM catalog_sales, customer_demographics
WHERE cs_bill_cdemo_sk = cd_demo_sk AND cd_credit_rating = 'Good'
GROUP BY CUBE (cd_gender, cd_marital_status)
ORDER BY any_gender, any_status, cd_gender, cd_marital_status

-- Query: shipping cost by grouping sets
SELECT sm_type, sm_carrier, d_qoy, SUM(ws_ext_ship_cost) AS cost
FROM web_sales JOIN ship_mode ON sm_ship_mode_sk = ws_ship_mode_sk JOIN date_dim ON d_date_sk = ws_ship_date_sk
GROUP BY GROUPING SETS ((sm_type, d_qoy), (sm_carrier), ())
ORDER BY sm_type, sm_carrier, d_qoy

-- Query: ranks within each level of a rollup
SELECT ca_state, ca_location_type, GROUPING(ca_location_type) AS subtotal, SUM(sr_net_loss) AS loss,
       DENSE_RANK() OVER (PARTITION BY GROUPING(ca_state), GROUPING(ca_location_type)
                          ORDER BY SUM(sr_net_loss) DESC) AS place
FROM store_returns JOIN customer_address ON ca_address_sk = sr_addr_sk
WHERE ca_state IN ('TX', 'GA', 'OH', 'KY')
GROUP BY ROLLUP (ca_state, ca_location_type)
ORDER BY subtotal, place, ca_state, ca_location_type

-- Query: three channels rolled up
WITH takings AS (
  SELECT 'store' AS channel, ss_sold_date_sk AS sold, ss_net_paid AS paid FROM store_sales
  UNION ALL SELECT 'catalog', cs_sold_date_sk, cs_net_paid FROM catalog_sales
  UNION ALL SELECT 'web', ws_sold_date_sk, ws_net_paid FROM web_sales)
SELECT channel, d_year, d_weekend, SUM(paid) AS paid, MIN(d_date) AS first_day, MAX(paid) AS largest
FROM takings JOIN date_dim ON d_date_sk = sold
GROUP BY channel, ROLLUP (d_year, d_weekend)
ORDER BY channel, d_year, d_weekend

-- Query: HAVING over a rollup
SELECT ib_lower_bound, hd_buy_potential, SUM(ss_quantity) AS units
FROM store_sales, household_demographics, income_band
WHERE ss_hdemo_sk = hd_demo_sk AND hd_income_band_sk = ib_income_band_sk
GROUP BY ROLLUP (ib_lower_bound, hd_buy_potential)
HAVING GROUPING(hd_buy_potential) = 1 OR SUM(ss_coupon_amt) > 200000
ORDER BY ib_lower_bound, hd_buy_potential

-- Query: a running total and a moving mean
SELECT d_year, d_moy, SUM(SUM(ws_net_paid)) OVER (PARTITION BY d_year ORDER BY d_moy) AS year_to_date,
       AVG(SUM(ws_net_paid)) OVER (ORDER BY d_year, d_moy ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS smoothed
FROM web_sales JOIN date_dim ON d_date_sk = ws_sold_date_sk
GROUP BY d_year, d_moy
ORDER BY d_year, d_moy

-- Query: each colour's share of its category
SELECT i_category, i_color, SUM(cs_ext_sales_price) AS sales,
       100 * SUM(cs_ext_sales_price) / SUM(SUM(cs_ext_sales_price)) OVER (PARTITION BY i_category) AS share
FROM catalog_sales JOIN item ON i_item_sk = cs_item_sk
WHERE i_color LIKE 'p%'
GROUP BY i_category, i_color
ORDER BY i_category, i_color

-- Query: a quarter beside its neighbours
WITH quarters AS (
  SELECT s_store_name, d_quarter_name, SUM(ss_net_paid) AS paid
  FROM store_sales JOIN store ON s_store_sk = ss_store_sk JOIN date_dim ON d_date_sk = ss_sold_date_sk
  GROUP BY s_store_name, d_quarter_name)
SELECT s_store_name, d_quarter_name,
       paid - LAG(paid, 4) OVER (PARTITION BY s_store_name ORDER BY d_quarter_name) AS on_last_year,
       LEAD(paid, 1, 0) OVER (PARTITION BY s_store_name ORDER BY d_quarter_name) AS next_quarter
FROM quarters
ORDER BY s_store_name, d_quarter_name

-- Query: the three best brands of each category
SELECT i_category, i_brand, units, place
FROM (SELECT i_category, i_brand, SUM(ss_quantity) AS units,
             ROW_NUMBER() OVER (PARTITION BY i_category ORDER BY SUM(ss_quantity) DESC, i_brand) AS place
      FROM store_sales, item WHERE ss_item_sk = i_item_sk GROUP BY i_category, i_brand) AS ranked
WHERE place <= 3
ORDER BY i_category, place

-- Query: customers in tenths by spending
WITH spending AS (
  SELECT cs_bill_customer_sk AS buyer, SUM(cs_net_paid) AS paid FROM catalog_sales GROUP BY cs_bill_customer_sk),
tenths AS (SELECT paid, NTILE(10) OVER (ORDER BY paid, buyer) AS tenth FROM spending)
SELECT tenth, COUNT(*) AS buyers, MIN(paid) AS lowest, MAX(paid) AS highest
FROM tenths GROUP BY tenth ORDER BY tenth

-- Query: where a price stands in its class
SELECT i_item_sk, PERCENT_RANK() OVER (PARTITION BY i_class ORDER BY i_current_price) AS below,
       CUME_DIST() OVER (PARTITION BY i_class ORDER BY i_current_price) AS at_or_below,
       FIRST_VALUE(i_product_name) OVER (PARTITION BY i_class ORDER BY i_current_price, i_item_sk) AS cheapest
FROM item WHERE i_category = 'Sports' ORDER BY i_item_sk

-- Query: runs of weeks with little stock
WITH weeks AS (
  SELECT inv_item_sk, inv_date_sk, inv_quantity_on_hand,
         ROW_NUMBER() OVER (PARTITION BY inv_item_sk ORDER BY inv_date_sk) AS position_in_all
  FROM inventory WHERE inv_item_sk <= 60),
scarce AS (
  SELECT inv_item_sk, inv_date_sk,
         position_in_all - ROW_NUMBER() OVER (PARTITION BY inv_item_sk ORDER BY inv_date_sk) AS run
  FROM weeks WHERE inv_quantity_on_hand < 300)
SELECT inv_item_sk, MIN(inv_date_sk) AS since, COUNT(*) AS weeks_short
FROM scarce GROUP BY inv_item_sk, run HAVING COUNT(*) >= 4
ORDER BY inv_item_sk, since

-- Query: how much stock varies
SELECT w_warehouse_name, d_year, d_qoy, STDEV(inv_quantity_on_hand) AS spread, AVG(inv_quantity_on_hand) AS mean
FROM inventory JOIN warehouse ON w_warehouse_sk = inv_warehouse_sk JOIN date_dim ON d_date_sk = inv_date_sk
GROUP BY w_warehouse_name, d_year, d_qoy ORDER BY 1, 2, 3
-- In DuckDB:
SELECT w_warehouse_name, d_year, d_qoy, stddev_samp(inv_quantity_on_hand), trunc(avg(inv_quantity_on_hand))
FROM inventory JOIN warehouse ON w_warehouse_sk = inv_warehouse_sk JOIN date_dim ON d_date_sk = inv_date_sk
GROUP BY w_warehouse_name, d_year, d_qoy ORDER BY 1, 2, 3

-- Query: customers who returned goods in every channel
SELECT sr_customer_sk AS buyer FROM store_returns
INTERSECT SELECT cr_returning_customer_sk FROM catalog_returns
INTERSECT SELECT wr_returning_customer_sk FROM web_returns
ORDER BY buyer

-- Query: brands sold on the web and never sent back
SELECT i_category, i_brand FROM web_sales JOIN item ON i_item_sk = ws_item_sk
EXCEPT
SELECT i_category, i_brand FROM web_returns JOIN item ON i_item_sk = wr_item_sk
ORDER BY i_category, i_brand

-- Query: INTERSECT binds more tightly than UNION and EXCEPT
SELECT ca_city AS city FROM customer_address WHERE ca_state = 'IA'
UNION SELECT ca_city FROM customer_address WHERE ca_state = 'TX'
INTERSECT SELECT ca_city FROM customer_address WHERE ca_location_type = 'condo'
EXCEPT SELECT s_city FROM store
ORDER BY city

-- Query: a set operation inside IN
SELECT c_birth_month, COUNT(*) AS customers
FROM customer
WHERE c_customer_sk IN (SELECT ws_bill_customer_sk FROM web_sales WHERE ws_quantity > 90
                        EXCEPT SELECT wr_refunded_customer_sk FROM web_returns WHERE wr_return_quantity > 50)
GROUP BY c_birth_month ORDER BY c_birth_month

-- Query: refunds far above the mean for their item
SELECT r.cr_order_number, r.cr_item_sk, r.cr_return_amount
FROM catalog_returns AS r
WHERE r.cr_return_amount > (SELECT 5 * AVG(o.cr_return_amount) FROM catalog_returns AS o
                            WHERE o.cr_item_sk = r.cr_item_sk)
ORDER BY r.cr_order_number, r.cr_item_sk

-- Query: EXISTS or NOT EXISTS
SELECT ca_state, COUNT(*) AS customers
FROM customer AS c JOIN customer_address ON ca_address_sk = c.c_current_addr_sk
WHERE EXISTS (SELECT 1 FROM web_sales WHERE ws_bill_customer_sk = c.c_customer_sk AND ws_net_profit > 3000)
   OR NOT EXISTS (SELECT 1 FROM store_returns WHERE sr_customer_sk = c.c_customer_sk AND sr_fee > 90)
GROUP BY ca_state ORDER BY ca_state

-- Query: correlated counts, some of them zero
SELECT c_customer_id,
       (SELECT COUNT(*) FROM web_sales WHERE ws_bill_customer_sk = c_customer_sk) AS web_lines,
       (SELECT MAX(d_date) FROM web_returns JOIN date_dim ON d_date_sk = wr_returned_date_sk
        WHERE wr_refunded_customer_sk = c_customer_sk) AS last_return
FROM customer WHERE c_birth_year < 1930 ORDER BY c_customer_id

-- Query: a subquery that reaches two levels out
SELECT i.i_item_sk, i.i_class
FROM item AS i
WHERE EXISTS (SELECT 1 FROM web_sales AS w
              WHERE w.ws_item_sk = i.i_item_sk
                AND w.ws_sales_price > (SELECT MAX(s.ss_sales_price) FROM store_sales AS s
                                        WHERE s.ss_item_sk = i.i_item_sk AND s.ss_quantity >= w.ws_quantity - 50))
ORDER BY i.i_item_sk

-- Query: ALL, and NOT IN beside NULLs
SELECT i.i_category, i.i_item_sk, i.i_current_price
FROM item AS i
WHERE i.i_current_price >= ALL (SELECT o.i_current_price FROM item AS o
                                WHERE o.i_class = i.i_class AND o.i_current_price IS NOT NULL)
  AND i.i_manager_id NOT IN (SELECT m.i_manager_id FROM item AS m WHERE m.i_color = i.i_color AND m.i_item_sk <> i.i_item_sk)
ORDER BY i.i_item_sk

-- Query: a correlated HAVING
SELECT d_year, d_day_name, SUM(ss_net_paid) AS paid
FROM store_sales JOIN date_dim AS d ON d.d_date_sk = ss_sold_date_sk
GROUP BY d.d_year, d.d_day_name
HAVING 7 * SUM(ss_net_paid) > (SELECT SUM(s.ss_net_paid) FROM store_sales AS s JOIN date_dim AS y
                               ON y.d_date_sk = s.ss_sold_date_sk WHERE y.d_year = d.d_year)
ORDER BY d_year, d_day_name

-- Query: a full join of two channels
WITH web AS (SELECT ws_item_sk AS item_key, SUM(ws_quantity) AS units FROM web_sales WHERE ws_net_profit > 2000 GROUP BY ws_item_sk),
mail AS (SELECT cs_item_sk AS item_key, SUM(cs_quantity) AS units FROM catalog_sales WHERE cs_net_profit > 8000 GROUP BY cs_item_sk)
SELECT COALESCE(web.item_key, mail.item_key) AS item_key, web.units AS web_units, mail.units AS mail_units
FROM web FULL JOIN mail ON mail.item_key = web.item_key
ORDER BY 1

-- Query: return rates through outer joins
SELECT p_promo_name, COALESCE(r_reason_desc, 'kept') AS outcome, COUNT(*) AS lines, COUNT(sr_item_sk) AS returned,
       SUM(sr_return_amt) / NULLIF(SUM(ss_net_paid), 0) AS refunded
FROM store_sales
LEFT JOIN promotion ON p_promo_sk = ss_promo_sk
LEFT JOIN store_returns ON sr_ticket_number = ss_ticket_number AND sr_item_sk = ss_item_sk
LEFT JOIN reason ON r_reason_sk = sr_reason_sk
GROUP BY p_promo_name, COALESCE(r_reason_desc, 'kept')
ORDER BY p_promo_name, outcome

-- Query: one CTE read three times
WITH yearly AS (
  SELECT ss_customer_sk AS buyer, d_year, SUM(ss_net_paid) AS paid
  FROM store_sales JOIN date_dim ON d_date_sk = ss_sold_date_sk GROUP BY ss_customer_sk, d_year)
SELECT c_last_name, a.buyer, a.d_year, a.paid AS first_paid, c.paid AS third_paid
FROM yearly AS a, yearly AS b, yearly AS c, customer
WHERE b.buyer = a.buyer AND c.buyer = a.buyer AND c_customer_sk = a.buyer
  AND b.d_year = a.d_year + 1 AND c.d_year = a.d_year + 2 AND b.paid > 2 * a.paid AND c.paid > b.paid
ORDER BY a.buyer, a.d_year

-- Query: a star of eight tables
SELECT cc_name, cp_type, t_shift, COUNT(*) AS lines,
       SUM(CASE WHEN cs_ship_date_sk - cs_sold_date_sk > 45 THEN 1 ELSE 0 END) AS late
FROM catalog_sales, call_center, catalog_page, time_dim, date_dim, item, customer, customer_address
WHERE cs_call_center_sk = cc_call_center_sk AND cs_catalog_page_sk = cp_catalog_page_sk AND cs_sold_time_sk = t_time_sk
  AND cs_sold_date_sk = d_date_sk AND cs_item_sk = i_item_sk AND cs_ship_customer_sk = c_customer_sk
  AND c_current_addr_sk = ca_address_sk AND d_date BETWEEN '1999-03-01' AND '2001-02-28'
  AND (i_size = 'petite' AND ca_gmt_offset = -5 OR i_units = 'Dozen' AND c_preferred_cust_flag = 'Y')
GROUP BY cc_name, cp_type, t_shift
ORDER BY cc_name, cp_type, t_shift

-- Query: the version of an item that held on the day of sale
SELECT web_name, wp_type, COUNT(*) AS lines, SUM(ws_quantity * (ws_sales_price - i_wholesale_cost)) AS margin
FROM web_sales JOIN web_site ON web_site_sk = ws_web_site_sk JOIN web_page ON wp_web_page_sk = ws_web_page_sk
JOIN date_dim ON d_date_sk = ws_sold_date_sk
JOIN item ON i_item_sk = ws_item_sk AND d_date >= i_rec_start_date AND (d_date <= i_rec_end_date OR i_rec_end_date IS NULL)
GROUP BY web_name, wp_type ORDER BY web_name, wp_type

-- Query: grouping by expressions
SELECT c_birth_year / 10 * 10 AS decade, SUBSTRING(ca_zip, 1, 1) AS zone, COUNT(DISTINCT c_birth_country) AS countries,
       MAX(UPPER(c_last_name)) AS last_name
FROM customer JOIN customer_address ON ca_address_sk = c_current_addr_sk
GROUP BY ROLLUP (c_birth_year / 10 * 10, SUBSTRING(ca_zip, 1, 1))
ORDER BY decade, zone, countries, last_name

-- Query: TOP WITH TIES
SELECT buyer, visits
FROM (SELECT TOP 15 WITH TIES ss_customer_sk AS buyer, COUNT(DISTINCT ss_ticket_number) AS visits
      FROM store_sales GROUP BY ss_customer_sk ORDER BY visits DESC) AS best
ORDER BY visits DESC, buyer
-- In DuckDB:
SELECT ss_customer_sk AS buyer, count(DISTINCT ss_ticket_number) AS visits
FROM store_sales GROUP BY buyer QUALIFY rank() OVER (ORDER BY visits DESC) <= 15
ORDER BY visits DESC, buyer

-- Query: each customer's two dearest lines, by APPLY
SELECT c_customer_sk, dearest.ws_item_sk, dearest.ws_net_paid
FROM customer
OUTER APPLY (SELECT TOP 2 ws_item_sk, ws_net_paid FROM web_sales WHERE ws_bill_customer_sk = c_customer_sk
             ORDER BY ws_net_paid DESC, ws_item_sk) AS dearest
WHERE c_birth_day = 1 ORDER BY 1, 2, 3
-- In DuckDB:
SELECT c_customer_sk, ws_item_sk, ws_net_paid
FROM customer LEFT JOIN web_sales ON ws_bill_customer_sk = c_customer_sk
WHERE c_birth_day = 1
QUALIFY row_number() OVER (PARTITION BY c_customer_sk ORDER BY ws_net_paid DESC, ws_item_sk) <= 2
ORDER BY 1, 2, 3

-- Query: months from sale to return
SELECT months = DATEDIFF(month, sold.d_date, back.d_date), COUNT_BIG(*), MAX(EOMONTH(back.d_date))
FROM web_returns JOIN web_sales ON ws_order_number = wr_order_number AND ws_item_sk = wr_item_sk
JOIN date_dim AS sold ON sold.d_date_sk = ws_sold_date_sk JOIN date_dim AS back ON back.d_date_sk = wr_returned_date_sk
WHERE back.d_date > DATEADD(week, 2, sold.d_date)
GROUP BY DATEDIFF(month, sold.d_date, back.d_date) ORDER BY months
-- In DuckDB:
SELECT date_diff('month', sold.d_date, back.d_date), count(*), max(last_day(back.d_date))
FROM web_returns JOIN web_sales ON ws_order_number = wr_order_number AND ws_item_sk = wr_item_sk
JOIN date_dim AS sold ON sold.d_date_sk = ws_sold_date_sk JOIN date_dim AS back ON back.d_date_sk = wr_returned_date_sk
WHERE back.d_date > sold.d_date + 14
GROUP BY 1 ORDER BY 1

-- Query: a page of a ranking
SELECT i_manufact_id, SUM(ss_ext_discount_amt) AS discount
FROM store_sales JOIN item ON i_item_sk = ss_item_sk
GROUP BY i_manufact_id
ORDER BY discount DESC, i_manufact_id OFFSET 20 ROWS FETCH NEXT 20 ROWS ONLY
