// More than 256 local slots, so that loads, stores and iinc of every type take the wide prefix.
public class WideLocals {
  static double wide(int seed) {
    long v0 = seed, v1 = v0 + 2, v2 = v1 + 3, v3 = v2 + 4, v4 = v3 + 5, v5 = v4 + 6, v6 = v5 + 7, v7 = v6 + 8,
         v8 = v7 + 9, v9 = v8 + 1, v10 = v9 + 2, v11 = v10 + 3, v12 = v11 + 4, v13 = v12 + 5, v14 = v13 + 6,
         v15 = v14 + 7, v16 = v15 + 8, v17 = v16 + 9, v18 = v17 + 1, v19 = v18 + 2, v20 = v19 + 3, v21 = v20 + 4,
         v22 = v21 + 5, v23 = v22 + 6, v24 = v23 + 7, v25 = v24 + 8, v26 = v25 + 9, v27 = v26 + 1, v28 = v27 + 2,
         v29 = v28 + 3, v30 = v29 + 4, v31 = v30 + 5, v32 = v31 + 6, v33 = v32 + 7, v34 = v33 + 8, v35 = v34 + 9,
         v36 = v35 + 1, v37 = v36 + 2, v38 = v37 + 3, v39 = v38 + 4, v40 = v39 + 5, v41 = v40 + 6, v42 = v41 + 7,
         v43 = v42 + 8, v44 = v43 + 9, v45 = v44 + 1, v46 = v45 + 2, v47 = v46 + 3, v48 = v47 + 4, v49 = v48 + 5,
         v50 = v49 + 6, v51 = v50 + 7, v52 = v51 + 8, v53 = v52 + 9, v54 = v53 + 1, v55 = v54 + 2, v56 = v55 + 3,
         v57 = v56 + 4, v58 = v57 + 5, v59 = v58 + 6, v60 = v59 + 7, v61 = v60 + 8, v62 = v61 + 9, v63 = v62 + 1,
         v64 = v63 + 2, v65 = v64 + 3, v66 = v65 + 4, v67 = v66 + 5, v68 = v67 + 6, v69 = v68 + 7, v70 = v69 + 8,
         v71 = v70 + 9, v72 = v71 + 1, v73 = v72 + 2, v74 = v73 + 3, v75 = v74 + 4, v76 = v75 + 5, v77 = v76 + 6,
         v78 = v77 + 7, v79 = v78 + 8, v80 = v79 + 9, v81 = v80 + 1, v82 = v81 + 2, v83 = v82 + 3, v84 = v83 + 4,
         v85 = v84 + 5, v86 = v85 + 6, v87 = v86 + 7, v88 = v87 + 8, v89 = v88 + 9, v90 = v89 + 1, v91 = v90 + 2,
         v92 = v91 + 3, v93 = v92 + 4, v94 = v93 + 5, v95 = v94 + 6, v96 = v95 + 7, v97 = v96 + 8, v98 = v97 + 9,
         v99 = v98 + 1, v100 = v99 + 2, v101 = v100 + 3, v102 = v101 + 4, v103 = v102 + 5, v104 = v103 + 6,
         v105 = v104 + 7, v106 = v105 + 8, v107 = v106 + 9, v108 = v107 + 1, v109 = v108 + 2, v110 = v109 + 3,
         v111 = v110 + 4, v112 = v111 + 5, v113 = v112 + 6, v114 = v113 + 7, v115 = v114 + 8, v116 = v115 + 9,
         v117 = v116 + 1, v118 = v117 + 2, v119 = v118 + 3, v120 = v119 + 4, v121 = v120 + 5, v122 = v121 + 6,
         v123 = v122 + 7, v124 = v123 + 8, v125 = v124 + 9, v126 = v125 + 1, v127 = v126 + 2, v128 = v127 + 3,
         v129 = v128 + 4;
    int count = seed;
    long big = v129 * 3;
    float single = seed / 4f;
    double precise = seed / 8.0;
    int[] array = {seed};
    for (int i = 0; i < 3; i++) {
      count += 1000;
      count -= 3;
      big += count;
      single += 1;
      precise *= single;
      array = new int[] {array[0] + count};
    }
    if (seed % 2000 == 0) {
      System.gc();
    }
    return count + big + single + precise + array[0] + v0 + v64 + v127 + v128;
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    for (int i = 0; i < 4001; i++) {
      digest.add(wide(i));
    }
    digest.print("wide");
  }
}
