use geovec_text::Pipeline;

use crate::assert_tokens;

#[test]
fn keeps_what_soil_descriptions_say() {
    assert_tokens(
        &Pipeline::domain(),
        &[
            (
                "2Bt1--25 to 48 cm; very dark brown (7.5YR 2.5/2); neutral (pH 7.2)",
                "2Bt1 cm very dark brown 7.5YR_2.5/2 neutral pH pH_7.0",
            ),
            ("A--0 to 5 cm. Ap-0 to 8 cm. C-14 to 30 cm. By--9 cm", "A cm | Ap cm | C cm | By cm"),
            (
                "A soil with an A horizon over Bkk, Oi, E/Bt and B't2",
                "soil A horizon over Bkk Oi E Bt B't2",
            ),
            (
                "gray (N 5/), 10YR5/3, 7.5 YR 4/4, hue of 10YR or\n5Y\n6/1",
                "gray N_5/0 10YR_5/3 7.5YR_4/4 hue 10YR 5Y_6/1",
            ),
            ("But Ash, Bed, Cross, Oak, Dry and Cap are words", "ash bed cross oak dry cap word"),
            ("pH of 5.6, pH=8, pH 1:1 and low pH", "pH pH_5.5 pH pH_8.0 pH low pH"),
        ],
    );
}

#[test]
fn keeps_chemistry_and_ages() {
    assert_tokens(
        &Pipeline::domain(),
        &[
            (
                "CaCO3, CO₂, CO, Co, NaCl, Ca(OH)2 and Fe³⁺ (Fe2O3)",
                "CaCO3 CO2 CO Co NaCl Ca(OH)2 Fe3+ Fe2O3",
            ),
            (
                "As expected, Pb, As and In rise with K. The rest fall.",
                "expected Pb As In rise K | rest fall",
            ),
            (
                "δ¹⁸O, 87Sr/86Sr, ¹⁴C, C-14 and carbon-14 at 300K",
                "δ18O 87Sr 86Sr 14C C-14 carbon-14",
            ),
            ("U–Pb ages of 65Ma, 12 ka and 2.5 Ga at 3 GPa", "U-Pb age Ma ka Ga GPa"),
            (
                "Fe-oxides, K-feldspars, In-situ As-rich coal-beds, 2-mm REEs",
                "Fe-oxide K-feldspar in-situ As-rich coal-bed mm ree",
            ),
        ],
    );
}

#[test]
fn units_initials_and_names_are_not_elements() {
    assert_tokens(
        &Pipeline::domain(),
        &[
            ("C content at 20 degrees C, 68 °F or 300 K", "C content degree"),
            ("La and Co from La Plata, by J. S. Smith & Co.", "La Co la plata smith co"),
            ("Ann wrote \\\"component\\\" and (l0YR 4/2)", "ann wrote component 10YR_4/2"),
            (
                "Mollic epipedon: the zone from 0 to 30 cm (A horizon)\nArgillic horizon",
                "mollic epipedon zone cm A horizon | argillic horizon",
            ),
        ],
    );
}

#[test]
fn keeps_negation_accents_and_other_scripts() {
    assert_tokens(
        &Pipeline::domain(),
        &[
            (
                "Sand, no clay; isn't wet, cannot drain. Bore No. 7",
                "sand no clay not wet not drain | bore",
            ),
            (
                "Roche moutonne\u{301}e, GRANITE's Чернозём, 花岗岩。岩",
                "roche moutonnée granite чернозём 花岗岩 | 岩",
            ),
            ("गोंडवाना schist¹² km²", "गोंडवाना schist km2"),
        ],
    );
}

#[test]
fn mends_typesetting() {
    assert_tokens(
        &Pipeline::domain(),
        &[
            ("ﬂuvial strati\u{AD}ﬁcation, Palæozoic", "fluvial stratification palaeozoic"),
            (
                "sedi-\nmentary sand-\r\n  stone, fine-\ngrained, Fe-\nrich, anti-\nclinorium",
                "sedimentary sandstone fine-grained Fe-rich anticlinorium",
            ),
            (
                "low-\ngradient talcose-\ngneiss sub-\nhorizons",
                "low-gradient talcose-gneiss subhorizon",
            ),
            ("GLDAS SOILS PEDS ANDISOLS", "gldas soil ped andisol"),
            ("fine-\nto medium-grained", "fine medium-grained"),
            (
                "See https://example.org/a_b?c=1. Mail geo@example.org or www.example.org now",
                "see | mail",
            ),
            ("Typical pedon\nDepth class--deep", "typical pedon | depth class deep"),
        ],
    );
}

#[test]
fn removes_tex_but_not_the_terms_in_it() {
    assert_tokens(
        &Pipeline::domain(),
        &[
            (
                r"Bi$_2$Se$_3$, $\mathrm{MoS_2}$, Bi$_{1-x}$Sb$_x$, CO_2 and $\delta^{18}$O",
                "Bi2Se3 MoS2 Bi1-xSbx CO2 δ18O",
            ),
            (r"field $H$ with $E = \sum_i J_{ij} S_i$ in $\alpha$-RuCl$_3$", "field α-RuCl3"),
            (r#"Schr\"odinger's \emph{cat} \cite{key2020} N{\'e}el"#, "schrödinger cat néel"),
            (r"flux {\displaystyle q=-{\frac {k}{\mu }}\nabla p} holds", "flux hold"),
            (r"law \begin{equation} force = mass \end{equation} holds", "law hold"),
            (r"Mn$_3$(PO$_4$)$_2$ and NiO$_{4+\delta}$", "Mn3(PO4)2 NiO4 δ"),
            (r"coal at $5 a ton, ore at $9; sand\clay", "coal ton ore sand clay"),
        ],
    );
}

#[test]
fn expands_drillers_abbreviations_only_in_logs() {
    let log = "SST, lt gry, f.g., w/qtz w/o clay (wb)";
    let expanded = "sandstone light grey fine grained quartz without clay water bearing";
    assert_tokens(&Pipeline::domain().for_borehole_logs(), &[(log, expanded)]);
    assert_tokens(&Pipeline::domain(), &[(log, "sst lt gry qtz clay wb")]);
    assert_eq!(Pipeline::none().for_borehole_logs(), Pipeline::none());
}

#[test]
fn queries_find_the_vocabularys_spelling() {
    let vocabulary = "andisol sandy_loam fine-grained in-situ situ Bt 2Bt1 pH pH_6.5 CaCO3 As Ma 10YR_5/3 \
        K-feldspar sandstone banded_iron_formation Co CO";
    for (query, entry) in [
        ("Andisols", "andisol"),
        ("Sandy loams", "sandy_loam"),
        ("sandy_loam", "sandy_loam"),
        ("banded iron-formations", "banded_iron_formation"),
        ("fine grained", "fine-grained"),
        ("in situ", "in-situ"),
        ("sand stone", "sandstone"),
        ("bt", "Bt"),
        ("2bt1", "2Bt1"),
        ("ph", "pH"),
        ("pH 6.7", "pH_6.5"),
        ("pH_6.5", "pH_6.5"),
        ("caco3", "CaCO3"),
        ("As", "As"),
        ("ma", "Ma"),
        ("10YR 5/3", "10YR_5/3"),
        ("10yr 5/3", "10YR_5/3"),
        ("k-feldspar", "K-feldspar"),
        ("CO", "CO"),
        ("co", "Co"),
    ] {
        let candidates = Pipeline::domain().candidates(query);
        let found = candidates
            .iter()
            .find(|candidate| vocabulary.split(' ').any(|word| word == *candidate));
        assert_eq!(found.map(String::as_str), Some(entry), "{query}: {candidates:?}");
    }
    assert_eq!(Pipeline::none().candidates("Rocks"), ["Rocks", "rocks"]);
    assert_eq!(Pipeline::paper().candidates(" "), [""; 0]);
}

#[test]
fn reads_notation_as_people_type_it() {
    assert_tokens(
        &Pipeline::domain(),
        &[
            ("7,5YR 4/6, 2,5 YR 3/4, hue 7,5YR", "7.5YR_4/6 2.5YR_3/4 hue 7.5YR"),
            ("5YR 4/2,5YR 5/3", "5YR_4/2 5YR_5/3"),
            ("brown (10yr 5/3, 7.5yr 4/4) for 10yr", "brown 10YR_5/3 7.5YR_4/4 yr"),
            ("pH 6,7; pH was 7.2; pH 4,7,10", "pH pH_6.5 pH pH_7.0 pH pH_4.0"),
            ("(Vesuvius, 1631 AD) (Granite, 1750 Myr)", "vesuvius ad granite Myr"),
            ("reanalyses of Luteimonas", "reanalysis luteimonas"),
        ],
    );
}
