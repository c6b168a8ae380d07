; Transactions, agents and futures over persistent collections, with macros, protocols and eval.
(def accounts (vec (repeatedly 8 #(ref 1000))))
(def journal (agent {}))

(defn transfer [from to amount]
  (dosync
    (alter (accounts from) - amount)
    (alter (accounts to) + amount)
    (send journal update from (fnil inc 0))))

(run! deref (doall (for [teller (range 4)]
                     (future (dotimes [i 50] (transfer (mod (+ i teller) 8) (mod (* i 3) 8) (inc teller)))
                             (await journal)))))
(println (map deref accounts) (into (sorted-map) @journal))

(defprotocol Shape (area [shape]))
(defrecord Square [side] Shape (area [_] (* side side)))
(defmulti describe (comp even? area))
(defmethod describe true [shape] [:even (area shape)])
(defmethod describe false [shape] [:odd (/ (area shape) 2)])
(println (pmap (comp describe ->Square) (range 6)))

(def fibonacci (lazy-cat [0N 1N] (map + fibonacci (rest fibonacci))))
(println (nth fibonacci 300) (transduce (comp (filter odd?) (map #(* % %))) + (range 200000)))
(println (for [n (range 40)] (eval `(let [f# (fn [x#] (* x# ~n))] (f# ~n)))))
(shutdown-agents)
