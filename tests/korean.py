"""A model-written Korean table: common verbs, conjugated by the rules of a school grammar."""

from unicodedata import normalize

VERBS = """
가 사 자 타 차 짜 싸 파 나 만나 떠나 자라 놀라 일어나 나타나 지나 서 건너 켜 펴 오
보 나오 돌보 쏘 주 두 배우 싸우 바꾸 나누 세우 키우 채우 비우 피우 멈추 마시 기다리
가르치 다니 버리 던지 그리 빌리 느끼 지키 고치 즐기 올리 내리 보내 지내 끝내 꺼내 깨 매
먹 읽 잡 받 앉 찾 닫 믿 입 웃 씻 벗 신 넣 놓 죽 적 막 남 참 감 숨 넘 얻 쫓 꺾
닦 깎 볶 섞 씹 뽑 접 맞 잊 찍 녹 속 심 안 맡 갚 덮 쌓 낳 살 알 놀 울 열 팔 만들
걸 밀 풀 날 돌 흔들 벌 쓰 끄 뜨 크 하 공부하 일하 말하 사랑하 생각하 시작하 좋아하
노래하 운동하 준비하 전화하 요리하 청소하 여행하 도착하 대답하
""".split()  # noqa: SIM905

A, EO, O, U, I, EU, AE, YEO, WA, WO = "ᅡᅥᅩᅮᅵᅳᅢᅧᅪᅯ"  # noqa: E741
L, SS, B, N = "ᆯᆻᆸᆫ"
CONTRACTIONS = {A: A, EO: EO, YEO: YEO, AE: AE, O: WA, U: WO, I: YEO, EU: EO}


def paradigm(verb):
    stem = normalize("NFD", verb)
    is_open = stem[-1] in CONTRACTIONS
    if verb.endswith("하"):
        fused = stem[:-1] + AE
    elif is_open:
        fused = stem[:-1] + CONTRACTIONS[stem[-1]]
    else:
        fused = stem + ("아" if stem[-2] in (A, O) else "어")
    bare = stem.removesuffix(L)
    takes_vowel = not is_open and bare == stem
    forms = {
        "V;PRS;POL": fused + "요",
        "V;PST;POL": fused + SS + "어요",
        "V;PST;DECL": fused + SS + "다",
        "V;PRS;FORM": stem + "습니다" if takes_vowel else bare + B + "니다",
        "V;PRS;DECL": stem + "는다" if takes_vowel else bare + N + "다",
        "V;COND": stem + "으" * takes_vowel + "면",
        "V;CONJ": stem + "고",
        "V;PTCP;FUT": stem + "을" if takes_vowel else bare + L,
        "V;NEG;POL": "안 " + fused + "요",
    }
    return [(verb + "다", normalize("NFC", form), tags) for tags, form in forms.items()]
